#include "os/thread.h"

#include "os/stack.h"
#include "os/windows/native.h"

#include <math.h>
#include <process.h>

_Static_assert(sizeof(SRWLOCK) == sizeof(system_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(system_condition),
               "thread.h stands in for these without windows.h");

static _Thread_local void (*run_on_exit)(void);

static unsigned __stdcall run_thread(void *argument) {
    const struct thread *thread = argument;
    SetThreadPriorityBoost(GetCurrentThread(), TRUE); /* which turns the boost on waking off */
    thread->run(thread->argument);
    if (run_on_exit)
        run_on_exit();
    return 0;
}

bool thread_start(struct thread *thread, void (*run)(void *), void *argument) {
    thread->run = run;
    thread->argument = argument;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    thread->id = (HANDLE)_beginthreadex(NULL, THREAD_STACK_BYTES, run_thread, thread,
                                        STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->id != NULL;
}

void thread_join(struct thread *thread) {
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void thread_on_exit(void (*clean_up)(void)) {
    run_on_exit = clean_up;
}

void thread_on_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before, (void)in_parent, (void)in_child;
}

/* GetCurrentThreadStackLimits would need Windows 8. */
void os_find_stack(uintptr_t *low, uintptr_t *high) {
    MEMORY_BASIC_INFORMATION region;
    if (VirtualQuery(__builtin_frame_address(0), &region, sizeof region)) {
        *low = (uintptr_t)region.AllocationBase;
        *high = (uintptr_t)region.BaseAddress + region.RegionSize;
    }
}

size_t processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (size_t)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void lock_take(struct lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void lock_release(struct lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void condition_wait(struct condition *condition, struct lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void condition_wait_for(struct condition *condition, struct lock *lock, double seconds) {
    DWORD milliseconds = (DWORD)ceil(fmin(fmax(seconds, 0), 1) * 1000);
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, milliseconds, 0);
}

void condition_wake_all(struct condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}
