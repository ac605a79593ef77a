/* brink inside a standalone binary. Cases run in a worker, so the engine's process has its own signals,
 * memory and exit, and is a clean place from which to fork a proof. Only a proven finding ends it. */
#include "engine/entry/standalone.h"

#include "compile/compile.h"
#include "engine/afl.h"
#include "engine/mutator.h"
#include "engine/payload.h"
#include "engine/runtime/crash.h"
#include "search/pursuit.h"
#include "search/shrink.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* ClusterFuzz calls an input a timeout after 25 s. A case that seems to hang gets full patience in its proof.
 */
enum { INPUT_SECONDS = 20, SHRINK_SECONDS = 3, HASTY_SECONDS = 2 };

/* A build check runs four inputs, and takes a crash for a broken build. So the search opens with a case that
 * passes, even in a target that fails most. */
enum { OPENING_TURNS = 4 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the runtime's name */
__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));

static struct {
    const target *tested;
    engine_task task;
    mutator texts;
    pursuit *hunt;
    worker *runner;
    const char *opening;
    int64_t turns;
    GHashTable *sightings;      /* how often the search has met each signature, by outcome */
    bool is_searching;          /* the next input is the mutator's */
    bool has_shrunk, is_shrunk; /* a suspicion is in `shrunk`; it was the last case to be proposed */
    test_case shrunk;
    bool has_failing; /* for afl-fuzz */
    test_case failing;
} state;

static _Noreturn void give_up(const GError *error) {
    fprintf(stderr, "brink: %s\n", error->message);
    exit(2);
}

static void leave_quietly(int status, void *unused) {
    (void)unused;
    _exit(status);
}

/* Or libFuzzer would save the input that it held at the fork, when a worker's target exits or is stopped. */
static void disown_engine(void) {
    on_exit(leave_quietly, NULL);
    if (__sanitizer_set_death_callback) {
        __sanitizer_set_death_callback(NULL);
    }
}

/* The worker is made late, since AFL++ forks this process after it has started. */
static void run(const test_case *ran, uint8_t *feedback, verdict *result) {
    if (!state.runner) {
        pthread_atfork(NULL, NULL, disown_engine);
        state.runner =
            worker_new(&(worker_options){.patience = HASTY_SECONDS, .quiet = true, .no_status = true});
    }
    worker_check(state.runner, state.tested, ran, EFFORT_SAMPLE, feedback, result);
    g_autoptr(GError) error = NULL;
    if (!worker_could_run(state.tested, result, &error)) {
        give_up(error);
    }
}

static int64_t seconds_from_now(int seconds) {
    return g_get_monotonic_time() + (int64_t)seconds * G_USEC_PER_SEC;
}

static bool has_failed(const verdict *result) {
    return result->outcome == OUTCOME_FINDING || result->outcome == OUTCOME_SUSPICION;
}

typedef struct {
    uint64_t signature;
    int64_t deadline;
} shrinking;

static trial try_smaller(const test_case *tried, void *context) {
    const shrinking *wanted = context;
    if (g_get_monotonic_time() > wanted->deadline) {
        return TRIAL_STOP;
    }
    verdict result;
    run(tried, NULL, &result);
    return has_failed(&result) && result.signature == wanted->signature ? TRIAL_SAME : TRIAL_OTHER;
}

/* Counts this one too. */
static size_t count_sighting(const verdict *result) {
    void *key = GSIZE_TO_POINTER(result->signature ^ result->outcome);
    const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(state.sightings, key)) + 1;
    g_hash_table_insert(state.sightings, key, GSIZE_TO_POINTER(count));
    return count;
}

static bool propose(test_case *made, void *unused) {
    (void)unused;
    state.is_shrunk = state.has_shrunk;
    state.has_shrunk = false;
    if (state.is_shrunk) {
        case_copy(made, &state.shrunk);
        return true;
    }
    return (state.turns++ < OPENING_TURNS && *state.opening &&
            case_parse(state.opening, strlen(state.opening), state.task.op, made, NULL)) ||
           pursuit_propose(state.hunt, made);
}

/* A large suspicion may be past confirming, and a crash file is the input that ran. So of the search's own,
 * the first of each cause is shrunk and proposed, and only that one is worth a proof. */
static bool is_worth_proving(const test_case *ran, const verdict *result) {
    if (result->outcome == OUTCOME_FINDING || !state.is_searching || state.is_shrunk) {
        return true;
    }
    if (count_sighting(result) == 1) {
        case_copy(&state.shrunk, ran);
        shrink_case(state.task.searcher, &state.shrunk, try_smaller,
                    &(shrinking){result->signature, seconds_from_now(SHRINK_SECONDS)});
        state.has_shrunk = true;
    }
    return false;
}

/* STANDALONE_FAILED is not proven yet. `feedback` comes as zeros, and stays so unless the case may be kept.
 */
static standalone_answer screen(const test_case *tried, uint8_t *feedback, verdict *result) {
    static brink_problem problem;
    if (!problem_from_case(tried, &problem, NULL) || where_broken(state.tested->preconditions, &problem)) {
        return STANDALONE_DROP;
    }
    run(&problem.fields, feedback + FEEDBACK_SEARCH_BYTES, result);
    pursuit_learn(state.hunt, &problem, result);
    if (!has_failed(result) && result->outcome != OUTCOME_SKIPPED) {
        search_features(&problem, feedback);
        return STANDALONE_MAY_KEEP;
    }
    memset(feedback, 0, FEEDBACK_BYTES);
    if (result->outcome == OUTCOME_FINDING && result->kind == KIND_CRASH) {
        worker_retire(state.runner);
    }
    return has_failed(result) && is_worth_proving(&problem.fields, result) ? STANDALONE_FAILED
                                                                           : STANDALONE_DROP;
}

standalone_answer standalone_try(const uint8_t *text, size_t length, uint8_t *feedback) {
    const int64_t deadline = seconds_from_now(INPUT_SECONDS);
    memset(feedback, 0, FEEDBACK_BYTES);
    const test_case *tried = mutator_read(&state.texts, text, length);
    verdict result;
    const standalone_answer answer = tried ? screen(tried, feedback, &result) : STANDALONE_DROP;
    state.is_searching = false;
    if (answer != STANDALONE_FAILED) {
        return answer;
    }
    if (!crash_prove(state.tested, tried, deadline, &result)) {
        worker_retire(state.runner);
        return STANDALONE_DROP;
    }
    crash_tell(state.tested, tried, &result);
    /* afl-fuzz saves a crash only if its feedback is new. */
    feedback[result.signature % FEEDBACK_BYTES] = 1;
    return STANDALONE_FAILED;
}

size_t standalone_mutate(unsigned seed, const uint8_t *text, size_t length, const uint8_t *mate,
                         size_t mate_length, uint8_t *made, size_t room) {
    if (!state.turns) {
        /* So that the engine's seed decides what is proposed as well. */
        pursuit_free(state.hunt);
        state.hunt = pursuit_new(state.task.searcher, seed);
    }
    mutator_change(&state.texts, seed, text, length, mate, mate_length);
    state.is_searching = state.texts.length <= room;
    if (!state.is_searching) {
        return 0;
    }
    memcpy(made, state.texts.text, state.texts.length);
    return state.texts.length;
}

/* afl-fuzz has the binary prove a failure. It is shown ever fewer of one cause, since each costs it a
 * process. */
static bool try_for_afl(const test_case *tried, uint8_t feedback[FEEDBACK_BYTES], void *unused) {
    (void)unused;
    verdict result;
    const standalone_answer answer = screen(tried, feedback, &result);
    if (answer == STANDALONE_FAILED && !state.has_failing &&
        __builtin_popcountl(count_sighting(&result)) == 1) {
        case_copy(&state.failing, tried);
        state.has_failing = true;
    }
    return answer == STANDALONE_MAY_KEEP;
}

static _Noreturn void serve_afl(void) {
    afl_exchange *shared = exchange_map(EXCHANGE_MEMORY_FD);
    state.is_searching = true;
    while (shared && exchange_await_turn(EXCHANGE_SOCKET_FD)) {
        if (state.has_failing) {
            shared->offered.length =
                mutator_print(&state.task, &state.failing, (char *)shared->offered.bytes);
            state.has_failing = false;
        } else {
            afl_take_turn(&state.task, shared);
        }
        exchange_give_turn(EXCHANGE_SOCKET_FD);
    }
    _exit(0);
}

/* The module is loaded from memory, so the binary is one file, and writes none. */
static const target *load_target(const char *const label[LABEL_COUNT], GError **error) {
    const int file = memfd_create("module", MFD_CLOEXEC);
    const ssize_t bytes = (ssize_t)((uintptr_t)payload_end - (uintptr_t)payload_module);
    if (write(file, payload_module, bytes) != bytes) {
        fail(error, "cannot hold the target in memory: %s", g_strerror(errno));
        return NULL;
    }
    static target_origin origin;
    origin = (target_origin){.device = compile_find_device(label[LABEL_DEVICE], NULL),
                             .source = g_strdup(label[LABEL_SOURCE]),
                             .flags = g_new0(char *, 1),
                             .arch = *label[LABEL_ARCH] ? g_strdup(label[LABEL_ARCH]) : NULL,
                             .module = g_strdup_printf("/proc/self/fd/%d", file)};
    g_autoptr(GPtrArray) targets = target_load(&origin, error);
    return targets ? target_named(targets, label[LABEL_TARGET]) : NULL;
}

void standalone_start(void) {
    const char *label[LABEL_COUNT] = {payload_label};
    for (int i = 1; i < LABEL_COUNT; i++) {
        label[i] = label[i - 1] + strlen(label[i - 1]) + 1;
    }
    g_autoptr(GError) error = NULL;
    state.tested = load_target(label, &error);
    const search *searcher =
        state.tested ? search_new(state.tested->op, state.tested->preconditions, 0, &error) : NULL;
    if (!searcher) {
        give_up(error);
    }
    const char *afl_seed = g_getenv(EXCHANGE_VARIABLE);
    state.task = (engine_task){.op = state.tested->op,
                               .searcher = searcher,
                               .heading = label[LABEL_HEADING],
                               .seed = afl_seed ? g_ascii_strtoull(afl_seed, NULL, 10) : 0,
                               .try_case = try_for_afl,
                               .propose = propose};
    state.opening = label[LABEL_OPENING];
    state.texts.task = &state.task;
    state.hunt = pursuit_new(searcher, state.task.seed);
    state.sightings = g_hash_table_new(NULL, NULL);
    if (afl_seed) {
        serve_afl();
    }
}

void standalone_add_options(int *count, char ***arguments) {
    g_autofree char *longest = g_strdup_printf("-max_len=%d", MUTATOR_MAX_TEXT);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* A worker inherits the check on allocations, and would take what a launcher reserves for a crash. */
    g_strv_builder_add_many(words, (*arguments)[0], longest, "-len_control=0", "-reduce_inputs=0",
                            "-detect_leaks=0", "-malloc_limit_mb=2147483647", NULL);
    g_strv_builder_addv(words, (const char **)*arguments + 1);
    *arguments = g_strv_builder_end(words);
    *count = (int)g_strv_length(*arguments);
}
