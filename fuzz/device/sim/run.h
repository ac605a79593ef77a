/* One run of one case on the simulator: how much of it is run, how far it can be trusted, and how it ends
 * early. */
#ifndef BRINK_DEVICE_SIM_RUN_H
#define BRINK_DEVICE_SIM_RUN_H

#include "check/target.h"
#include "device/sim/abi.h"
#include "device/sim/arch.h"

/* How well the running block or thread stands for what hardware would do. It only ever falls. */
typedef enum {
    TRUST_EXACT,
    TRUST_LEAPT,     /* it skipped rounds that change only memory, so a fault is still a proof */
    TRUST_GUESS,     /* it leapt less surely or took a guessed ticket: what goes wrong is a suspicion */
    TRUST_ADDRESSES, /* it leapt over rounds that feed its values, which now mean nothing */
    TRUST_NONE       /* it read what nobody knows */
} trust;

typedef struct {
    bool samples;      /* a large launch runs only in part */
    bool guesses;      /* loops leap, and tickets and flags are guessed */
    bool counts;       /* tickets are counted out, where each block takes one */
    bool thorough;     /* the sample is a larger one */
    bool streams;      /* outputs are judged and forgotten as they are written, and launches use every core */
    bool takes_turns;  /* threads in long loops advance together, and so share the lines that they touch */
    bool zeroed;       /* every value tensor, and all fresh memory, holds zeros */
    bool faults_casts; /* an index that a cast has wrapped is a fault, even if a reference could judge the
                          values */
    int64_t steps;     /* rounds of loops and threads, in all */
    uint64_t whole_threads; /* a launch of so many threads is not large */
    uint32_t suspect[3];    /* a block to run before the others */
    uint64_t watch;         /* an address whose last writer is noted, or 0 */
} sim_plan;

/* Who made an access. A unit is a block, a thread that is sampled by itself, or a stretch of host code. */
typedef struct {
    const sim_site *site;
    uint64_t unit;
    bool has_thread;
    uint32_t block[3], thread[3];
} sim_actor;

/* What the blocks of a run have shown. A process of a parallel launch sends this back. */
typedef struct {
    bool over;          /* `found` is concluded, and no more kernels run */
    bool partial;       /* some launch did not run whole and exactly */
    bool guessed;       /* something was guessed */
    bool ticketed;      /* a ticket was */
    bool slow_to_count; /* in a kernel whose blocks are not all alike */
    bool persistent;    /* by a block that came back for more */
    bool cast_wrapped;  /* an index was, and the run went on */
    bool blind;         /* something ran without trust */
    int64_t farthest;   /* the largest offset of a trusted access, or -1 */
    sim_actor culprit, watched;
    uint64_t accused; /* the address of a value that was written and is wrong, or 0 */
} sim_evidence;

typedef struct {
    bool active;
    const target *tested;         /* NULL for a whole program */
    const brink_problem *problem; /* likewise */
    const sim_arch *arch;
    uint64_t seed;
    unsigned schedule;
    heartbeat *pulse;
    sim_plan plan;
    known_outputs *known; /* as in run_options */

    const sim_kernel *kernel; /* NULL while host code runs */
    const sim_site *launcher; /* of the last launch that ran, or NULL */
    bool launch_partial, launch_doubted;
    trust trust;
    trust steady_trust;     /* for steady sites: it does not fall for what is read from memory */
    bool faults_need_blame; /* its addresses rest on so loose a guess that only a wrap makes them suspect */
    uint64_t unit, first_unit, first_launch_unit;
    int64_t steps_left;
    double coverable; /* an upper estimate of the bytes that all threads, run or not, store */
    unsigned leap_shift;

    sim_evidence evidence;
    bool launch_refused; /* `found` describes the refusal, which the target may yet handle */
    int last_error;
    verdict found;
    void *escape[5];          /* where sim_abandon goes from a kernel */
    void (*leave_host)(void); /* and from host code; never returns */
} sim_run;

extern sim_run run;

/* A leap needs some rounds to leave out, beside the two that it keeps. */
enum { LEAST_LEAP_SHIFT = 2 };

/* Starts a run whose first group of members is set. */
void sim_begin(void);
void sim_end(void);

/* Starts a unit with full trust. */
void sim_begin_unit(void);
void sim_set_trust(trust level);
void sim_distrust(trust level);
void sim_distrust_values(trust level); /* leaves the trust in steady sites */

static inline trust sim_trust_at(const sim_site *site) {
    return run.kernel && site && site->steady ? run.steady_trust : run.trust;
}

sim_actor sim_actor_at(const sim_site *site);
void sim_locate(const sim_site *site, source_line *line);

/* The running code went wrong: a finding, a suspicion or nothing, by its trust. A kernel's unit is abandoned,
 * but for host code these return. */
void sim_fault(finding_kind kind, const sim_site *site, int tensor, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Ends the run without a finding. Returns, like sim_fault, for host code. */
void sim_give_up(outcome concluded, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Leaves the unit, or for host code the whole call. */
_Noreturn void sim_abandon(void);

/* progress.c: takes steps from the budget, and tells the supervisor that the run lives. */
void sim_spend(int64_t steps);

#endif
