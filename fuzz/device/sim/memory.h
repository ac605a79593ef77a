/* Device memory that takes no room until it is written. A buffer's bytes come from, in rising priority: its
 * origin, the extents that the host set or copied in bulk, the ledger of outputs found right and forgotten,
 * and its lines. */
#ifndef BRINK_DEVICE_SIM_MEMORY_H
#define BRINK_DEVICE_SIM_MEMORY_H

#include "device/sim/ledger.h"
#include "device/sim/run.h"

/* What is known of one byte. */
enum {
    MARK_WRITTEN = 1,
    MARK_FRESH = 2,   /* by the launch that is running */
    MARK_GUESSED = 4, /* its value rests on a guess */
    MARK_UNKNOWN = 8, /* code that was skipped may have written it, or code without trust did */
    MARK_SHARED = 16 /* by an atomic of the launch that is running, so skipped blocks may have a part in it */
};

typedef struct sim_line {
    uint8_t data[LINE_BYTES];
    uint8_t marks[LINE_BYTES];
    uint64_t address;
    struct sim_line *next_in_bucket, *next_in_buffer;
    const sim_site *site; /* of the store that last opened it */
    uint64_t unit;
    bool filled; /* the bytes that no store wrote hold what lies beneath */
    bool spare;  /* made when memory was short, and dropped if it cannot be judged */
} __attribute__((aligned(64))) sim_line;

/* Where a buffer's first contents come from. */
typedef struct {
    int tensor;        /* the case's, or -1 */
    const void *image; /* a variable's, or NULL; with neither, it holds garbage */
} sim_origin;

typedef struct {
    int64_t offset, bytes;
    enum { EXTENT_PATTERN, EXTENT_COPY, EXTENT_UNKNOWN } kind;
    uint32_t pattern; /* four bytes, repeated from the buffer's start */
    sim_origin source;
    int64_t source_offset;
} sim_extent;

typedef struct {
    enum { BUFFER_UNUSED, BUFFER_LIVE, BUFFER_FREED } state;
    bool kept;    /* the target allocated it, and may use it in later cases */
    bool unknown; /* in all that lies beneath its lines and extents */
    bool spoiled; /* stores to it were dropped for lack of memory */
    bool fresh;   /* it has bytes with MARK_FRESH */
    const char *name;
    int64_t bytes;
    sim_origin origin;
    GArray *extents;           /* oldest first; may be NULL */
    ledger *right, *inherited; /* the second is the parent's, in a process of a parallel launch */
    sim_line *lines;
    uint64_t touched_in; /* the latest unit to touch it, and where that unit first did */
    int64_t first_touch;
    uint64_t cast_in;   /* the first unit of a launch in which a cast moved an access to it */
    bool cast_late;     /* that launch had touched it before */
    uint64_t published; /* where the launch's first block last published a value, or 0 */
} sim_buffer;

/* The case's tensors take the first slots, by their own numbers. */
extern sim_buffer buffers[SLOT_COUNT];
extern int buffer_count;

#define EACH_BUFFER(name)                                                                                    \
    for (sim_buffer *name = buffers; name < buffers + buffer_count; name++)                                  \
        if (name->state == BUFFER_LIVE)

#define HALF_SLOT (INT64_C(1) << (SLOT_SHIFT - 1))

static inline sim_buffer *buffer_at(uint64_t address) {
    return &buffers[(address - DEVICE_TAG) >> SLOT_SHIFT];
}

static inline int64_t offset_at(uint64_t address) {
    return (int64_t)(address & (2 * HALF_SLOT - 1)) - HALF_SLOT;
}

static inline uint64_t address_in(const sim_buffer *buffer, int64_t offset) {
    return DEVICE_TAG + ((uint64_t)(buffer - buffers) << SLOT_SHIFT) + HALF_SLOT + offset;
}

/* Whether nothing but its origin gives its contents. */
static inline bool is_pristine(const sim_buffer *buffer) {
    return !buffer->lines && !buffer->extents && !buffer->right && !buffer->inherited && !buffer->unknown;
}

/* buffers.c */
sim_buffer *buffer_open_tensor(int tensor);
sim_buffer *buffer_open(const char *name, int64_t bytes, const void *image, bool kept);
void buffer_free(sim_buffer *buffer);
void buffers_end_case(void);

/* Lowers the trust of a unit that reads the buffer after it leapt or guessed. */
void buffer_doubt_read(const sim_buffer *buffer);

/* Whether a launch may store to pinned or managed memory, which has no marks, and which a forked process does
 * not share. */
bool writes_host_memory(const sim_kernel *kernel, void **arguments);

/* Settles the marks after a launch. */
void buffers_end_launch(const sim_kernel *kernel, void **arguments);

/* lines.c */
sim_line *line_find(uint64_t address);
sim_line *line_make(sim_buffer *buffer, uint64_t address); /* or finds; may forget other lines */
void lines_drop(sim_buffer *buffer);
void lines_sweep(bool pressed);
bool lines_are_crowded(void);
void lines_end_case(void);

/* origin.c: up to a line's worth of bytes. origin_load saves a copy, but may write to the end of the last
 * element's word. */
enum { LINE_WORDS = LINE_BYTES / sizeof(uint64_t) };
void origin_read(sim_origin origin, int64_t offset, int64_t bytes, uint8_t *data);
void origin_load(sim_origin origin, int64_t offset, int64_t bytes, uint64_t *words);

/* contents.c: each takes a range within one line. */
void line_fill(const sim_buffer *buffer, sim_line *line);
void memory_peek(const sim_buffer *buffer, int64_t offset, int64_t bytes, uint8_t *data, uint8_t *marks);

/* The same range, whatever it holds now. */
void extent_read(const sim_extent *extent, int64_t offset, int64_t bytes, uint8_t *data, uint8_t *marks);

/* The marks of some bytes, ORed together. */
static inline uint8_t any_marks(const uint8_t *marks, int64_t bytes) {
    uint8_t any = 0;
    for (int64_t i = 0; i < bytes; i++) {
        any |= marks[i];
    }
    return any;
}

/* access.c */
void memory_close_windows(void);
void memory_close_window(uint64_t address);

/* The buffer of a valid access, which counts as checked. Otherwise it is a fault, and NULL for host code. */
sim_buffer *memory_admit(uint64_t address, uint64_t bytes, uint64_t alignment, bool store,
                         const sim_site *site);

/* A kernel's address as a device one, or 0 if it is the kernel's own memory, which needs no translation. */
uint64_t memory_resolve(uint64_t address, uint64_t bytes, bool store, const sim_site *site);

/* Lowers the trust to that of bytes with these marks. */
void memory_consume(uint8_t marks);

/* The line of an admitted store. */
sim_line *memory_open_for_store(sim_buffer *buffer, uint64_t address, uint64_t bytes, const sim_site *site);

#endif
