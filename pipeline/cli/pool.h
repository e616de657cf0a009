// Threads that work on numbered slots in any order, and finish them in the order of submission.
// The slots form a ring, so a slow job holds back a bounded number of others.
#ifndef PIPELINE_CLI_POOL_H
#define PIPELINE_CLI_POOL_H

typedef struct cli_pool cli_pool;

typedef struct {
    int threads, slots;
    void *context;
    void (*work)(void *context, int slot);
    bool (*finish)(void *context, int slot); // one at a time; false stops the pool
} cli_pool_plan;

// nullptr if memory runs out. Threads start as there is work for them.
cli_pool *cli_pool_new(const cli_pool_plan *plan);
// Waits for the next slot to be free and returns it, or -1 once the pool has stopped.
int cli_pool_take(cli_pool *pool);
// Hands over the slot just taken.
void cli_pool_submit(cli_pool *pool);
// Waits for what was submitted.
void cli_pool_close(cli_pool *pool);

#endif
