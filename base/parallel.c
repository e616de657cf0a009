#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    cr_job *job;
    void *context;
    int count;
    atomic_int next, threads;
} queue;

static void *work(void *argument) {
    queue *jobs = argument;
    int thread = jobs->threads++;
    for (int index = jobs->next++; index < jobs->count; index = jobs->next++) {
        jobs->job(jobs->context, index, thread);
    }
    return nullptr;
}

void cr_parallel(cr_job *job, void *context, int count, int threads) {
    queue jobs = {job, context, count, 0, 0};
    pthread_t others[CR_MAX_THREADS];
    int started = 0;
    // A thread that cannot be started leaves its share to the rest.
    while (started + 1 < threads && started + 1 < CR_MAX_THREADS &&
           pthread_create(&others[started], nullptr, work, &jobs) == 0) {
        started++;
    }
    work(&jobs);
    while (started > 0) {
        pthread_join(others[--started], nullptr);
    }
}
