/* Gives each stretch of instructions a mark that stands for its lines. Stretches with the same lines share
 * one, so the instantiations of a template need no more marks than one of them. */
#include "line_table.h"

#include "device/sim/line_table.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_LINE_BYTES = 200 };

static struct {
    GVariantBuilder files, lines, marks;
    GHashTable *file_numbers, *line_numbers, *mark_numbers; /* each holds a position plus one */
    GHashTable *locations;                                  /* the same for a line, or 0 */
    GHashTable *marks_of_function;
    unsigned assigned_kind; /* of the metadata that lists the lines of earlier assignments */
    value first_mark;       /* stands for the marks until their number is known */
} made;

/* Takes `key`, and says whether it is new. */
static bool number_in(GHashTable *numbers, void *key, uint32_t *position) {
    const unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    *position = known ? known - 1 : g_hash_table_size(numbers);
    return g_hash_table_insert(numbers, key, GUINT_TO_POINTER(*position + 1));
}

static uint32_t file_number(const char *path) {
    uint32_t position = 0;
    if (number_in(made.file_numbers, g_strdup(path), &position)) {
        g_autofree char *contents = NULL;
        size_t length = 0;
        g_file_get_contents(path, &contents, &length, NULL);
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents, (gssize)length);
        g_variant_builder_add(&made.files, "(@ss)", g_variant_new_take_string(g_utf8_make_valid(path, -1)),
                              digest);
    }
    return position;
}

/* Jumps, destructors and the unwinding of exceptions are placed on such lines, which nobody would test. */
static bool is_punctuation(const char *text) {
    static GRegex *pattern;
    pattern = pattern
                  ? pattern
                  : g_regex_new("^\\s*(?:[{}();]\\s*|else\\b\\s*)+(?://.*|/\\*(?:(?!\\*/).)*(?:\\*/)?\\s*)?$",
                                G_REGEX_RAW, 0, NULL);
    return g_regex_match(pattern, text, 0, NULL);
}

/* The position of a location's line plus one, or 0 if it is not one that counts. */
static uint32_t line_number(LLVMMetadataRef location) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(made.locations, location, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    const source_place place = place_of(location);
    const bool counts = place.file && !is_punctuation(place.text);
    uint32_t position = 0;
    if (counts && number_in(made.line_numbers, g_strdup_printf("%u %s", place.line, place.file), &position)) {
        g_autofree char *function = g_utf8_make_valid(place.function, -1);
        g_autofree char *text = g_utf8_make_valid(place.text, (gssize)strnlen(place.text, MOST_LINE_BYTES));
        g_variant_builder_add(&made.lines, "(uuss)", file_number(place.file), place.line, function,
                              g_strstrip(text));
    }
    g_hash_table_insert(made.locations, location, GUINT_TO_POINTER(position + counts));
    return position + counts;
}

/* Keeps `lines` sorted, and each in it once. */
static void add_line(GArray *lines, uint32_t line) {
    unsigned place = lines->len;
    while (place > 0 && g_array_index(lines, uint32_t, place - 1) > line) {
        place--;
    }
    if (place == 0 || g_array_index(lines, uint32_t, place - 1) != line) {
        g_array_insert_val(lines, place, line);
    }
}

/* An instruction that was inlined also runs the line of each call that led to it. */
static void add_own_lines(GArray *lines, value instruction) {
    for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction); at;
         at = LLVMDILocationGetInlinedAt(at)) {
        if (line_number(at)) {
            add_line(lines, line_number(at) - 1);
        }
    }
}

static bool is_real_call(value instruction) {
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction);
}

static void note_in_function(value function) {
    g_autoptr(GPtrArray) body = instructions_of(function);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < body->len; i++) {
        value instruction = body->pdata[i];
        if (LLVMIsAStoreInst(instruction) || LLVMIsAMemIntrinsic(instruction)) {
            add_own_lines(lines, instruction);
        } else if (lines->len && (is_real_call(instruction) || LLVMIsATerminatorInst(instruction))) {
            value listed = LLVMMDStringInContext(lower.context, lines->data, lines->len * sizeof(uint32_t));
            LLVMSetMetadata(instruction, made.assigned_kind, LLVMMDNodeInContext(lower.context, &listed, 1));
            g_array_set_size(lines, 0);
        }
    }
}

void note_assignments(void) {
    static const char kind[] = "brink.assigned";
    g_variant_builder_init(&made.files, G_VARIANT_TYPE("a(ss)"));
    g_variant_builder_init(&made.lines, G_VARIANT_TYPE("a(uuss)"));
    g_variant_builder_init(&made.marks, G_VARIANT_TYPE("aau"));
    made.file_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    made.line_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    made.mark_numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    made.locations = g_hash_table_new(NULL, NULL);
    made.marks_of_function = g_hash_table_new(NULL, NULL);
    made.assigned_kind = LLVMGetMDKindIDInContext(lower.context, kind, sizeof kind - 1);
    for (value function = LLVMGetFirstFunction(lower.module); function;
         function = LLVMGetNextFunction(function)) {
        if (!is_system_code(function)) {
            note_in_function(function);
        }
    }
}

static void add_assigned_lines(GArray *lines, value instruction) {
    value node = LLVMGetMetadata(instruction, made.assigned_kind);
    if (!node) {
        return;
    }
    value listed = NULL;
    LLVMGetMDNodeOperands(node, &listed);
    unsigned length = 0;
    const char *bytes = LLVMGetMDString(listed, &length);
    for (size_t at = 0; at < length; at += sizeof(uint32_t)) {
        uint32_t line = 0;
        memcpy(&line, bytes + at, sizeof line);
        add_line(lines, line);
    }
}

/* The mark comes before the checks of the stretch's first instruction, which may end the case. */
static void set_mark(value start, const GArray *lines, GArray *own) {
    uint32_t mark = 0;
    if (number_in(made.mark_numbers, g_bytes_new(lines->data, lines->len * sizeof mark), &mark)) {
        g_variant_builder_add_value(&made.marks, g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, lines->data,
                                                                           lines->len, sizeof mark));
    }
    add_line(own, mark);
    while (LLVMIsAPHINode(start) || LLVMIsALandingPadInst(start) || LLVMIsAAllocaInst(start)) {
        start = LLVMGetNextInstruction(start);
    }
    if (!made.first_mark) {
        made.first_mark = private_constant(LLVMConstNull(lower.i8));
    }
    insert_before(start);
    value offset = number(mark);
    LLVMBuildStore(lower.builder, LLVMConstInt(lower.i8, 1, false),
                   LLVMConstGEP2(lower.i8, made.first_mark, &offset, 1));
}

/* A block that the entry leads to. */
typedef struct {
    block entered;
    GArray *lines;  /* that have run and have no mark yet */
    GArray *marked; /* that surely have one by now */
} visit;

static void mark_if_new(visit *here, value start, GArray *own) {
    const unsigned before = here->marked->len;
    for (unsigned i = 0; i < here->lines->len; i++) {
        add_line(here->marked, g_array_index(here->lines, uint32_t, i));
    }
    if (here->marked->len > before) {
        set_mark(start, here->lines, own);
    }
    g_array_set_size(here->lines, 0);
}

static bool has_one_way_in(block entered) {
    return !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(entered)));
}

/* In a kernel, the calls that give no value are those that wait or trap. */
static bool may_end_case(value instruction) {
    return !lower.device || accessed_pointer(instruction) ||
           (LLVMIsACallInst(instruction) && LLVMTypeOf(instruction) == lower.nothing);
}

/* A stretch ends with its block, or with a call, since a launcher may leave by one that aborts or throws. To
 * save a store, a block that only computes leaves its lines to its successors if it is the only way to them.
 */
static void mark_block(visit *here, GHashTable *originals, GArray *own) {
    value last = LLVMGetBasicBlockTerminator(here->entered);
    value start = LLVMGetFirstInstruction(here->entered);
    bool hands_on = LLVMGetNumSuccessors(last) > 0;
    for (value at = start; at; at = LLVMGetNextInstruction(at)) {
        if (!g_hash_table_contains(originals, at) || LLVMIsAPHINode(at) ||
            g_str_has_prefix(callee_name(at), "llvm.lifetime")) {
            continue;
        }
        add_own_lines(here->lines, at);
        add_assigned_lines(here->lines, at);
        hands_on &= !may_end_case(at);
        if (!lower.device && is_real_call(at)) {
            mark_if_new(here, start, own);
            start = LLVMGetNextInstruction(at);
        }
    }
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
        hands_on &= has_one_way_in(LLVMGetSuccessor(last, i));
    }
    if (!hands_on) {
        mark_if_new(here, start, own);
    }
}

static GArray *no_lines(void) {
    return g_array_new(false, false, sizeof(uint32_t));
}

static void free_visit(void *freed) {
    visit *done = freed;
    g_clear_pointer(&done->lines, g_array_unref);
    g_clear_pointer(&done->marked, g_array_unref);
    g_free(done);
}

/* Puts each block before those that it leads to, but for the way back in a loop. */
static void order_blocks(block entered, GHashTable *visits, GQueue *order) {
    visit *made_visit = g_new0(visit, 1);
    made_visit->entered = entered;
    g_hash_table_insert(visits, entered, made_visit);
    value last = LLVMGetBasicBlockTerminator(entered);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
        if (!g_hash_table_contains(visits, LLVMGetSuccessor(last, i))) {
            order_blocks(LLVMGetSuccessor(last, i), visits, order);
        }
    }
    g_queue_push_head(order, made_visit);
}

/* A line is surely marked in a block if it is on each way there. */
static void pass_on(const visit *from, visit *to) {
    if (!to->marked) {
        to->lines = g_array_copy(from->lines);
        to->marked = g_array_copy(from->marked);
        return;
    }
    unsigned kept = 0;
    for (unsigned i = 0, j = 0; i < to->marked->len; i++) {
        const uint32_t line = g_array_index(to->marked, uint32_t, i);
        while (j < from->marked->len && g_array_index(from->marked, uint32_t, j) < line) {
            j++;
        }
        if (j < from->marked->len && g_array_index(from->marked, uint32_t, j) == line) {
            g_array_index(to->marked, uint32_t, kept++) = line;
        }
    }
    g_array_set_size(to->marked, kept);
}

/* Otherwise each way back to a loop's header has been through the header, and takes nothing from its marks.
 */
static bool jumps_into_loop(const function_facts *facts) {
    bool jumps = false;
    for (unsigned i = 0; i < facts->loops->len; i++) {
        jumps |= g_hash_table_contains(g_array_index(facts->loops, loop, i).blocks,
                                       LLVMGetEntryBasicBlock(facts->function));
    }
    return jumps;
}

void mark_lines(const function_facts *facts) {
    if (strstr(name_of(facts->function), "__device_stub__")) {
        return;
    }
    g_autoptr(GHashTable) originals = g_hash_table_new(NULL, NULL);
    EACH_INSTRUCTION(facts, instruction) {
        g_hash_table_add(originals, instruction);
    }
    g_autoptr(GArray) own = no_lines();
    g_autoptr(GHashTable) visits = g_hash_table_new_full(NULL, NULL, NULL, free_visit);
    GQueue order = G_QUEUE_INIT;
    order_blocks(LLVMGetEntryBasicBlock(facts->function), visits, &order);
    visit *entry = g_queue_peek_head(&order);
    entry->lines = no_lines();
    entry->marked = no_lines();
    const bool is_tangled = jumps_into_loop(facts);
    for (visit *here = NULL; (here = g_queue_pop_head(&order));) {
        g_array_set_size(here->marked, is_tangled ? 0 : here->marked->len);
        mark_block(here, originals, own);
        value last = LLVMGetBasicBlockTerminator(here->entered);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
            pass_on(here, g_hash_table_lookup(visits, LLVMGetSuccessor(last, i)));
        }
    }
    g_hash_table_insert(
        made.marks_of_function, facts->function,
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, own->data, own->len, sizeof(uint32_t)));
}

void describe_lines(const char *unit) {
    const uint64_t bytes =
        ((uint64_t)g_hash_table_size(made.mark_numbers) / MARK_PAGE_BYTES + 1) * MARK_PAGE_BYTES;
    value marks = private_constant(LLVMConstNull(LLVMArrayType2(lower.i8, bytes)));
    LLVMSetGlobalConstant(marks, false);
    LLVMSetAlignment(marks, MARK_PAGE_BYTES);
    if (made.first_mark) {
        LLVMReplaceAllUsesWith(made.first_mark, marks);
    }
    g_autoptr(GVariant) whole = g_variant_ref_sink(
        g_variant_new("(a(ss)a(uuss)aau@a(tbauat)@a(st))", &made.files, &made.lines, &made.marks,
                      described_symbols(made.marks_of_function), described_roots()));
    g_assert(g_variant_is_of_type(whole, G_VARIANT_TYPE(LINE_TABLE_TYPE)));
    const size_t length = g_variant_get_size(whole);
    value description =
        private_constant(LLVMConstStringInContext2(lower.context, g_variant_get_data(whole), length, true));
    LLVMSetAlignment(description, sizeof(uint64_t));
    value exported = private_constant(record(VALUES(marks, number(bytes), description, number(length))));
    g_autofree char *name = g_strdup_printf(LINE_TABLE_SYMBOL, unit, lower.device ? "device" : "host");
    LLVMSetValueName2(exported, name, strlen(name));
    LLVMSetLinkage(exported, LLVMExternalLinkage);
}
