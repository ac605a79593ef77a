/* The baseline `libfuzzer`: libFuzzer's own mutator on raw bytes, which are decoded field by field as with a
 * FuzzedDataProvider. Its feedback is all that the simulator gives brink. */
#include "executor.h"
#include "permitted.h"

#include <inttypes.h>

int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*try_input)(const uint8_t *data, size_t size));

__attribute__((section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t feedback[FEEDBACK_DEVICE_BYTES];

static hunt *running;

typedef struct {
    const uint8_t *data;
    size_t left;
} provider;

/* An input that has run out gives zeros. */
static unsigned take_byte(provider *bytes) {
    if (!bytes->left) {
        return 0;
    }
    bytes->left--;
    return *bytes->data++;
}

/* Takes nothing where there is no choice. */
static int take_below(provider *bytes, int count) {
    return count > 1 ? (int)take_byte(bytes) % count : 0;
}

/* A byte for the number of bits, and then the bits. Were sizes uniform up to 2^44, hardly a tensor with two
 * axes would be valid, and hardly a size below 2^32. */
static int64_t take_magnitude(provider *bytes, int64_t most) {
    const int width = take_below(bytes, (int)g_bit_storage(most) + 1);
    uint64_t bits = UINT64_C(1) << 63;
    for (int taken = 0; taken < width - 1; taken += 8) {
        bits |= (uint64_t)take_byte(bytes) << 56 >> (taken + 1);
    }
    return width ? (int64_t)(bits >> (64 - width)) : 0;
}

static int64_t take_value(provider *bytes, int field, int entry, int length) {
    permitted values;
    permitted_values(running->tested, field, entry, length, &values);
    if (values.count) {
        return values.values[take_below(bytes, values.count)];
    }
    const field_declaration *declared = &running->tested->op->fields[field];
    enum { USUAL, POSITIVE, NEGATIVE };
    const int form = declared->kind == FIELD_INTEGER ? take_below(bytes, 2 + (values.least < 0)) : POSITIVE;
    return permitted_near(&values, form == USUAL      ? declared->usual
                                   : form == POSITIVE ? take_magnitude(bytes, MAX(values.most, 0))
                                                      : -1 - take_magnitude(bytes, -1 - values.least));
}

static int take_length(provider *bytes, int field) {
    int lengths[OPERATOR_MAX_LIST + 1] = {0};
    int count = 0;
    for (int length = 0; length <= running->tested->op->fields[field].longest; length++) {
        if (permitted_length(running->tested, field, length)) {
            lengths[count++] = length;
        }
    }
    return lengths[take_below(bytes, count)];
}

static void take_field(provider *bytes, int field, test_case *made) {
    const int leader = __builtin_ctzll(made->op->fields[field].group);
    const int length = leader == field ? take_length(bytes, field) : made->length[leader];
    made->given |= field_bit(field);
    made->length[field] = (uint8_t)length;
    for (int entry = 0; entry < length; entry++) {
        case_entries(made, field)[entry] = take_value(bytes, field, entry, length);
    }
}

/* A tensor that may not overlap itself gets each number as padding on top of the axes inside. */
static void take_strides(provider *bytes, const tensor_declaration *declared, const brink_array *array,
                         test_case *made) {
    const int field = declared->strides_field;
    const bool is_padded = !tensor_may_overlap(declared) || take_below(bytes, 2);
    made->given |= field_bit(field);
    made->length[field] = (uint8_t)array->rank;
    __int128 inside = 1;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        permitted values;
        permitted_values(running->tested, field, axis, array->rank, &values);
        const int64_t taken = take_value(bytes, field, axis, array->rank);
        const int64_t stride = is_padded ? permitted_near(&values, (int64_t)inside + taken) : taken;
        case_entries(made, field)[axis] = stride;
        inside = MIN((__int128)stride * MAX(array->shape[axis], 1), BRINK_MAX_SIZE);
    }
}

static void take_layout(provider *bytes, int tensor, const brink_array *array, test_case *made) {
    layout_class layouts[LAYOUT_STRIDED + 1] = {LAYOUT_DENSE};
    int count = 0;
    for (layout_class layout = LAYOUT_DENSE; layout <= LAYOUT_STRIDED; layout++) {
        if (permitted_layout(running->tested, tensor, layout)) {
            layouts[count++] = layout;
        }
    }
    const layout_class layout = layouts[take_below(bytes, count)];
    if (layout == LAYOUT_SHIFTED) {
        take_field(bytes, made->op->tensors[tensor].shift_field, made);
    } else if (layout == LAYOUT_STRIDED) {
        take_strides(bytes, &made->op->tensors[tensor], array, made);
    }
}

static bool decode(provider *bytes, test_case *made) {
    static brink_problem described;
    const brink_operator *op = made->op;
    for (int field = 0; field < op->own_field_count; field++) {
        take_field(bytes, field, made);
    }
    if (!executor_settle(made, &described)) {
        return false;
    }
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        take_layout(bytes, tensor, &described.view.tensor[tensor], made);
    }
    take_field(bytes, op->seed_field, made);
    return true;
}

static int try_input(const uint8_t *data, size_t size) {
    static bool has_started;
    if (!has_started) {
        has_started = true;
        executor_start_clock(running);
    }
    provider bytes = {data, size};
    test_case made = {.op = running->tested->op};
    return executor_try(running, decode(&bytes, &made) ? &made : NULL, feedback) ? 0 : -1;
}

bool raw_bytes_search(hunt *search, GError **error) {
    running = search;
    /* Its seed has 32 bits, and 0 would ask for a random one. */
    g_autofree char *seed = g_strdup_printf("-seed=%" PRIu64, 1 + search->seed % INT32_MAX);
    char *words[] = {"zoo_baseline", seed,
                     /* Every field is in reach from the start. */
                     "-max_len=256", "-len_control=0",
                     /* Crashes, hangs and memory are the supervisor's business. */
                     "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-handle_segv=0", "-handle_bus=0",
                     "-handle_abrt=0", "-handle_ill=0", "-handle_fpe=0", "-handle_int=0", "-handle_term=0",
                     "-verbosity=0", "-exact_artifact_path=/dev/null", NULL};
    int count = G_N_ELEMENTS(words) - 1;
    char **arguments = words;
    LLVMFuzzerRunDriver(&count, &arguments, try_input);
    return fail(error, "libFuzzer gave up");
}
