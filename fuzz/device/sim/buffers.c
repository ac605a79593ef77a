/* Hands out buffers, and decides after each launch which of their bytes are still known. */
#include "device/sim/memory.h"

#include "device/sim/units.h"

sim_buffer buffers[SLOT_COUNT];
int buffer_count = BRINK_MAX_TENSORS;

static void forget_beneath(sim_buffer *buffer) {
    g_clear_pointer(&buffer->extents, g_array_unref);
    g_clear_pointer(&buffer->right, ledger_free);
}

void buffer_free(sim_buffer *buffer) {
    lines_drop(buffer);
    forget_beneath(buffer);
    buffer->state = BUFFER_FREED;
}

sim_buffer *buffer_open_tensor(int tensor) {
    buffers[tensor] = (sim_buffer){.state = BUFFER_LIVE,
                                   .name = run.problem->op->tensors[tensor].name,
                                   .bytes = problem_buffer_bytes(run.problem, tensor),
                                   .origin = {tensor, NULL}};
    return &buffers[tensor];
}

/* A freed slot stays out of use while others are free, so that a use after free is seen. When none is, the
 * target is leaking, and the slots are taken back in turn. */
static sim_buffer *free_slot(void) {
    static int turn;
    for (int slot = BRINK_MAX_TENSORS; slot < buffer_count; slot++) {
        if (buffers[slot].state == BUFFER_UNUSED) {
            return &buffers[slot];
        }
    }
    if (buffer_count < SLOT_COUNT) {
        return &buffers[buffer_count++];
    }
    for (int slot = BRINK_MAX_TENSORS; slot < buffer_count; slot++) {
        if (buffers[slot].state == BUFFER_FREED) {
            return &buffers[slot];
        }
    }
    turn = (turn + 1) % (SLOT_COUNT - BRINK_MAX_TENSORS);
    buffer_free(&buffers[BRINK_MAX_TENSORS + turn]);
    return &buffers[BRINK_MAX_TENSORS + turn];
}

sim_buffer *buffer_open(const char *name, int64_t bytes, const void *image, bool kept) {
    sim_buffer *buffer = free_slot();
    *buffer =
        (sim_buffer){.state = BUFFER_LIVE, .kept = kept, .name = name, .bytes = bytes, .origin = {-1, image}};
    return buffer;
}

/* A kept buffer cannot go on referring to this case's tensors. */
static void detach_extents(sim_buffer *buffer) {
    for (unsigned i = 0; buffer->extents && i < buffer->extents->len; i++) {
        sim_extent *extent = &g_array_index(buffer->extents, sim_extent, i);
        extent->kind = extent->kind == EXTENT_COPY ? EXTENT_UNKNOWN : extent->kind;
    }
}

void buffers_end_case(void) {
    memory_close_windows();
    for (sim_buffer *buffer = buffers; buffer < buffers + buffer_count; buffer++) {
        if (buffer->state == BUFFER_LIVE && buffer->kept) {
            detach_extents(buffer);
            /* What a target leaks would in the end leave no room for any case. */
            buffer->unknown |= buffer->touched_in < run.first_unit && buffer->lines && lines_are_crowded();
            /* What samples left in it would pile up from case to case. */
            if (buffer->unknown) {
                lines_drop(buffer);
                forget_beneath(buffer);
            }
        } else if (buffer->state != BUFFER_UNUSED) {
            buffer_free(buffer);
            buffer->state = BUFFER_UNUSED;
        }
    }
    while (buffer_count > BRINK_MAX_TENSORS && buffers[buffer_count - 1].state == BUFFER_UNUSED) {
        buffer_count--;
    }
    lines_end_case();
}

/* The rounds or blocks that were passed over may have stored what is read now. Scratch memory or an output
 * that this launch both writes and reads is how they hand a value on. */
void buffer_doubt_read(const sim_buffer *buffer) {
    const int tensor = buffer->origin.tensor;
    const int flags = tensor < 0 ? BRINK_OUT : run.problem->op->tensors[tensor].flags;
    if (flags & BRINK_OUT) {
        sim_distrust_values(buffer->fresh && !(flags & BRINK_IN) ? TRUST_ADDRESSES : TRUST_GUESS);
    }
}

/* Any word of an argument that the kernel stores through may be the pointer. A NULL buffer stands for host
 * memory. */
static bool was_given(const sim_kernel *kernel, void **arguments, const sim_buffer *buffer) {
    for (uint64_t i = 0; i < kernel->argument_count; i++) {
        for (uint64_t at = 0; at + sizeof(uint64_t) <= kernel->written_bytes[i]; at += sizeof(uint32_t)) {
            uint64_t word = 0;
            memcpy(&word, (const char *)arguments[i] + at, sizeof word);
            word = units_translate(word);
            if (buffer ? sim_is_device(word) && buffer_at(word) == buffer : units_is_pinned(word)) {
                return true;
            }
        }
    }
    return false;
}

bool writes_host_memory(const sim_kernel *kernel, void **arguments) {
    return units_any_pinned() &&
           ((kernel->flags & KERNEL_WRITES_ANYWHERE) || was_given(kernel, arguments, NULL));
}

static bool may_write(const sim_kernel *kernel, void **arguments, const sim_buffer *buffer) {
    const int tensor = buffer->origin.tensor;
    if (tensor >= 0 && !(run.problem->op->tensors[tensor].flags & BRINK_OUT) && !buffer->fresh) {
        return false;
    }
    return buffer->fresh || (kernel->flags & KERNEL_WRITES_ANYWHERE) ||
           (buffer->origin.image && (kernel->flags & KERNEL_WRITES_VARIABLES)) ||
           was_given(kernel, arguments, buffer);
}

/* After a partial launch only its own plain stores are known. If it guessed or went blind anywhere, a round
 * that it skipped may have stored there again, so even those rest on a guess. */
static void settle_marks(sim_line *line, bool partial, uint8_t doubt) {
    const uint8_t lost = partial ? MARK_UNKNOWN : 0;
    for (int i = 0; i < LINE_BYTES; i++) {
        const uint8_t mark = line->marks[i];
        const bool plain = (mark & (MARK_FRESH | MARK_SHARED)) == MARK_FRESH;
        line->marks[i] = (mark & ~(MARK_FRESH | MARK_SHARED)) | (plain ? doubt : lost);
    }
}

void buffers_end_launch(const sim_kernel *kernel, void **arguments) {
    if (run.launch_partial && writes_host_memory(kernel, arguments)) {
        sim_give_up(OUTCOME_INCONCLUSIVE, "a sampled launch may write to host memory; --full settles it");
    }
    memory_close_windows();
    EACH_BUFFER(buffer) {
        const bool partial = run.launch_partial && may_write(kernel, arguments, buffer);
        for (sim_line *line = buffer->lines; line && (partial || buffer->fresh);
             line = line->next_in_buffer) {
            settle_marks(line, partial, run.launch_doubted ? MARK_GUESSED : 0);
        }
        if (partial) {
            forget_beneath(buffer);
            buffer->unknown = true;
        }
        buffer->fresh = false;
        buffer->published = 0;
    }
}
