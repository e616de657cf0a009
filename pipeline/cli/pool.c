#include "pipeline/cli/pool.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

struct cli_pool {
    cli_pool_plan plan;
    pthread_mutex_t lock;
    pthread_cond_t work_came, slot_freed;
    int64_t submitted, started, finished;
    bool finishing, closed, stopped;
    bool *worked; // by slot
    int thread_count;
    pthread_t threads[];
};

cli_pool *cli_pool_new(const cli_pool_plan *plan) {
    cli_pool *pool = calloc(1, sizeof *pool + (size_t)plan->threads * sizeof(pthread_t));
    bool *worked = calloc((size_t)plan->slots, sizeof *worked);
    if (!pool || !worked) {
        free(pool);
        free(worked);
        return nullptr;
    }
    pool->plan = *plan;
    pool->worked = worked;
    pthread_mutex_init(&pool->lock, nullptr);
    pthread_cond_init(&pool->work_came, nullptr);
    pthread_cond_init(&pool->slot_freed, nullptr);
    return pool;
}

// This and the next function are entered and left with the lock held.
static void finish_in_order(cli_pool *pool) {
    pool->finishing = true;
    for (int slot; !pool->stopped && pool->worked[slot = pool->finished % pool->plan.slots];) {
        pthread_mutex_unlock(&pool->lock);
        bool going = pool->plan.finish(pool->plan.context, slot);
        pthread_mutex_lock(&pool->lock);
        pool->worked[slot] = false;
        pool->finished++;
        pool->stopped = !going;
        pthread_cond_signal(&pool->slot_freed);
    }
    pool->finishing = false;
}

static void work_on_one(cli_pool *pool) {
    int slot = pool->started++ % pool->plan.slots;
    pthread_mutex_unlock(&pool->lock);
    pool->plan.work(pool->plan.context, slot);
    pthread_mutex_lock(&pool->lock);
    pool->worked[slot] = true;
    if (!pool->finishing) {
        finish_in_order(pool);
    }
}

static void *run_thread(void *argument) {
    cli_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopped && !(pool->closed && pool->started == pool->submitted)) {
        if (pool->started < pool->submitted) {
            work_on_one(pool);
        } else {
            pthread_cond_wait(&pool->work_came, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return nullptr;
}

int cli_pool_take(cli_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopped && pool->submitted - pool->finished == pool->plan.slots) {
        pthread_cond_wait(&pool->slot_freed, &pool->lock);
    }
    int slot = pool->stopped ? -1 : (int)(pool->submitted % pool->plan.slots);
    pthread_mutex_unlock(&pool->lock);
    return slot;
}

void cli_pool_submit(cli_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->submitted++;
    if (pool->plan.threads > 1 && pool->thread_count < pool->plan.threads &&
        pthread_create(&pool->threads[pool->thread_count], nullptr, run_thread, pool) == 0) {
        pool->thread_count++;
    }
    if (!pool->thread_count) { // One thread was asked for, or the system gives no other.
        work_on_one(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->work_came);
}

void cli_pool_close(cli_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->work_came);
    for (int i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], nullptr);
    }
    pthread_cond_destroy(&pool->work_came);
    pthread_cond_destroy(&pool->slot_freed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->worked);
    free(pool);
}
