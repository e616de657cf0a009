// Runs job(context, 0) to job(context, count - 1) on `threads` threads, and waits for them all.
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

enum { CR_MAX_THREADS = 256 };

// `thread` is below `threads`, for memory that a thread keeps from job to job.
typedef void cr_job(void *context, int index, int thread);

void cr_parallel(cr_job *job, void *context, int count, int threads);

#endif
