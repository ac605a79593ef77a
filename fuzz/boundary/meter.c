/* No two processes write one part at once, so counting needs no lock and no cache line changes hands. */
#include "boundary/meter.h"

#include "base/shared.h"
#include "boundary/lines.h"
#include "device/sim/line_table.h"

struct boundary_meter {
    const target *tested;
    char *digest;
    int quantity_count;
    quantity quantities[QUANTITY_MAX_COUNT + BRINK_MAX_TENSORS];
    interval allowed[QUANTITY_MAX_COUNT + BRINK_MAX_TENSORS];
    int last_axes[BRINK_MAX_TENSORS]; /* the position of each tensor's last quantity */
    GPtrArray *tables;                /* sim_line_table, of every module that the target's cases go to */
    size_t mark_bytes;                /* of all of them */

    /* A part for each job and a last one for the supervisor: the marks, then each quantity's sightings. */
    int part_count;
    size_t part_bytes;
    uint8_t *parts;
};

static uint8_t *marks_of(const boundary_meter *meter, int part) {
    return meter->parts + part * meter->part_bytes;
}

static sightings *sightings_of(const boundary_meter *meter, int part) {
    return (sightings *)(marks_of(meter, part) + meter->mark_bytes);
}

/* The length of a row is worth having under one name, whatever the rank. */
static void list_quantities(boundary_meter *meter, const where *conditions) {
    const brink_operator *op = meter->tested->op;
    quantity listed[QUANTITY_MAX_COUNT];
    const int count = quantity_list(op, listed);
    for (int i = 0; i < count; i++) {
        meter->quantities[meter->quantity_count++] = listed[i];
        if (listed[i].measure == MEASURE_ROWS) {
            meter->quantities[meter->quantity_count++] = (quantity){MEASURE_EXTENT, listed[i].tensor, -1};
        }
    }
    for (int i = 0; i < meter->quantity_count; i++) {
        meter->allowed[i] = allowed_values(op, conditions, meter->quantities[i]);
        if (meter->quantities[i].measure == MEASURE_EXTENT) {
            meter->last_axes[meter->quantities[i].tensor] = i;
        }
    }
}

static void find_tables(boundary_meter *meter) {
    const target *tested = meter->tested;
    line_tables_find(tested->handle, meter->tables);
    for (unsigned i = 0; tested->variants && i < tested->variants->len; i++) {
        line_tables_find(((const target *)tested->variants->pdata[i])->handle, meter->tables);
    }
    for (unsigned i = 0; i < meter->tables->len; i++) {
        meter->mark_bytes += ((const sim_line_table *)meter->tables->pdata[i])->mark_bytes;
    }
}

/* What ran as the module was loaded has run. */
static void keep_loading_marks(const boundary_meter *meter) {
    uint8_t *marks = marks_of(meter, meter->part_count - 1);
    for (unsigned i = 0; i < meter->tables->len; i++) {
        const sim_line_table *table = meter->tables->pdata[i];
        marks = mempcpy(marks, table->marks, table->mark_bytes);
    }
}

static char *digest_of(const char *source) {
    g_autofree char *contents = NULL;
    size_t length = 0;
    return source && g_file_get_contents(source, &contents, &length, NULL)
               ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents, (gssize)length)
               : g_strdup("");
}

boundary_meter *boundary_meter_new(const target *tested, const where *conditions, int job_count) {
    boundary_meter *meter = g_new0(boundary_meter, 1);
    meter->tested = tested;
    meter->digest = digest_of(tested->origin->source);
    meter->tables = g_ptr_array_new();
    list_quantities(meter, conditions);
    find_tables(meter);
    meter->part_count = job_count + 1;
    meter->part_bytes = meter->mark_bytes +
                        (meter->quantity_count * sizeof(sightings) / MARK_PAGE_BYTES + 1) * MARK_PAGE_BYTES;
    meter->parts = shared_new(meter->part_count * meter->part_bytes);
    for (int part = 0; part < meter->part_count; part++) {
        for (int i = 0; i < meter->quantity_count; i++) {
            sightings_clear(&sightings_of(meter, part)[i]);
        }
    }
    keep_loading_marks(meter);
    return meter;
}

void boundary_meter_free(boundary_meter *meter) {
    if (meter) {
        shared_free(meter->parts, meter->part_count * meter->part_bytes);
        g_ptr_array_unref(meter->tables);
        g_free(meter->digest);
        g_free(meter);
    }
}

void boundary_meter_enter(const boundary_meter *meter, int job) {
    g_assert(job >= 0 && job < meter->part_count - 1);
    uint8_t *marks = marks_of(meter, job);
    for (unsigned i = 0; i < meter->tables->len; i++) {
        const sim_line_table *table = meter->tables->pdata[i];
        line_table_share(table, marks);
        marks += table->mark_bytes;
    }
}

static side_state ending_of(outcome ended) {
    switch (ended) {
    case OUTCOME_PASS:
        return SIDE_PASSED;
    case OUTCOME_FINDING:
        return SIDE_FAILED;
    case OUTCOME_DECLINED:
        return SIDE_DECLINED;
    case OUTCOME_SKIPPED:
    case OUTCOME_NO_DEVICE:
        return SIDE_SKIPPED;
    default:
        return SIDE_INCONCLUSIVE;
    }
}

void boundary_count(boundary_meter *meter, int job, const brink_problem *problem, outcome ended) {
    const side_state ending = ending_of(ended);
    sightings *counted = sightings_of(meter, job);
    for (int i = 0; i < meter->quantity_count; i++) {
        const quantity measured = meter->quantities[i];
        /* A tensor's axes are listed in order, and most cases lack most of them. */
        if (measured.measure == MEASURE_EXTENT &&
            measured.index >= problem->view.tensor[measured.tensor].rank) {
            i = meter->last_axes[measured.tensor];
            continue;
        }
        const int64_t value = quantity_value(problem, measured);
        interval *ends = &counted[i].seen[ending][boundary_zone(value)];
        if (G_UNLIKELY(value < ends->least || value > ends->most) && value >= 0) {
            *ends = interval_around(*ends, (interval){value, value});
        }
    }
}

void boundary_count_case(boundary_meter *meter, const test_case *ran, outcome ended) {
    g_autofree brink_problem *problem = g_new(brink_problem, 1);
    if (problem_from_case(ran, problem, NULL)) {
        boundary_count(meter, meter->part_count - 1, problem, ended);
    }
}

static char *why_no_lines(const target_origin *origin) {
    if (origin->source && g_str_has_suffix(origin->source, ".py")) {
        return g_strdup(
            "brink does not watch the lines of a Python target, or of the libraries that it calls");
    }
    if (origin->device != &sim_device && origin->device != &cpu_device) {
        return g_strdup_printf("brink watches lines on sim and cpu, and not on %s", origin->device->name);
    }
    return g_strdup(
        "this module has no table of lines; build it from C, C++, HIP or CUDA with this version of brink");
}

boundary *boundary_measured(const boundary_meter *meter) {
    boundary *reached = boundary_new(meter->tested->name, meter->digest);
    for (int i = 0; i < meter->quantity_count; i++) {
        g_autofree char *name = quantity_name(meter->tested->op, meter->quantities[i]);
        quantity_record *measured = boundary_add_quantity(reached, name);
        measured->allowed = interval_around(measured->allowed, meter->allowed[i]);
        for (int part = 0; part < meter->part_count; part++) {
            sightings_merge(&measured->values, &sightings_of(meter, part)[i]);
        }
    }
    g_autofree uint8_t *marks = g_new0(uint8_t, meter->mark_bytes + 1);
    for (int part = 0; part < meter->part_count; part++) {
        const uint8_t *set = marks_of(meter, part);
        for (size_t i = 0; i < meter->mark_bytes; i++) {
            marks[i] |= set[i];
        }
    }
    lines_collect(reached, meter->tables, marks);
    reached->lines_unknown = meter->tables->len ? NULL : why_no_lines(meter->tested->origin);
    return reached;
}
