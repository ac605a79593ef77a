/* The odds of the search. They know of limits, tiles and layouts, and nothing of any operator or bug. */
#include "search/moves.h"

#include "search/draws.h"

/* The sizes in a new list multiply to about 2^SMALL_BITS at most. */
enum { SMALL_BITS = 8, TILE_BITS = 13, LARGE_BITS = 21 };

static int64_t saturated_sum(int64_t a, int64_t b) {
    int64_t sum = 0;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b > 0 ? INT64_MAX : INT64_MIN;
}

int random_bit(random_stream *random, uint64_t mask) {
    for (int64_t skipped = below(random, __builtin_popcountll(mask)); skipped > 0; skipped--) {
        mask &= mask - 1;
    }
    return __builtin_ctzll(mask);
}

/* No way at all, an element, or part of a tile. */
static int64_t short_way(random_stream *random) {
    const int64_t pick = below(random, 8);
    return either_sign(random, pick < 2 ? 0 : pick < 4 ? 1 : any_magnitude(random, TILE_BITS));
}

int64_t random_target(random_stream *random, bool giant) {
    const int64_t pick = below(random, giant ? 11 : 16);
    /* The other powers of two are where a kernel's own multiples of a quantity reach a limit. */
    const int64_t exponent = pick < 10    ? 31 + pick % 2
                             : pick == 10 ? 33 + below(random, 4)
                             : pick < 14  ? LIMIT_EXPONENTS[pick - 11]
                                          : 20 + below(random, 11);
    const int64_t limit = INT64_C(1) << exponent;
    switch (below(random, 16)) {
    case 0:
    case 1:
        return limit + below(random, limit);
    case 2:
        return limit + either_sign(random, any_magnitude(random, (int)exponent - 1));
    case 3:
        /* For a kernel that multiplies the quantity by a small constant of its own. */
        return limit / (2 + any_magnitude(random, 5)) + short_way(random) / 8;
    case 4:
        return limit * any_magnitude(random, 6) + short_way(random);
    default:
        return limit + short_way(random);
    }
}

static int64_t small_size(random_stream *random, const field_declaration *field, int bits) {
    const int64_t pick = below(random, 48);
    const int64_t size = pick == 0 ? 0 : pick < 5 ? 1 : pick < 8 ? field->usual : ordinary_size(random, bits);
    return size < field->least && pick > 0 ? saturated_sum(field->least, size) : size;
}

static bool pick_knob(const draft *work, random_stream *random, uint64_t fields, knob *picked) {
    if (fields == 0) {
        return false;
    }
    picked->field = random_bit(random, fields);
    const int length = work->problem.fields.length[picked->field];
    picked->entry = (int)below(random, length);
    return length > 0;
}

/* Bugs need one number to meet another: an offset near the end of an axis, two operands of one size. */
static int64_t near_another(const draft *work, random_stream *random) {
    const uint64_t *of_kind = work->searcher->fields_of_kind;
    const uint64_t fields = of_kind[FIELD_SIZE] | (random_one_in(random, 3) ? of_kind[FIELD_INTEGER] : 0);
    knob other;
    return saturated_sum(pick_knob(work, random, fields, &other) ? draft_get(work, other) : 0,
                         short_way(random));
}

static int64_t new_integer(const draft *work, random_stream *random, const field_declaration *field) {
    enum { FEW_VALUES = 64 };
    const uint64_t width = (uint64_t)field->most - (uint64_t)field->least;
    const int64_t pick = below(random, 16);
    if (width < FEW_VALUES && pick >= 4) {
        return field->least + (int64_t)random_below(random, width + 1);
    }
    const int64_t value = pick < 4     ? below(random, 4)
                          : pick < 6   ? any_magnitude(random, SMALL_BITS)
                          : pick < 10  ? near_another(work, random)
                          : pick < 13  ? random_target(random, false)
                          : pick == 13 ? any_magnitude(random, 62)
                          : pick == 14 ? field->most
                                       : field->least;
    return field->least < 0 && pick < 14 ? either_sign(random, value) : value;
}

static int64_t new_real(random_stream *random, const field_declaration *field) {
    const double reach = 64;
    const double usual = brink_f64_value(field->usual);
    const double least = fmax(ceil(brink_f64_value(field->least) * 16), round(usual * 16) - reach);
    const double most = fmin(floor(brink_f64_value(field->most) * 16), round(usual * 16) + reach);
    if (!(least <= most) || !isfinite(most - least) || random_one_in(random, 4)) {
        return field->usual;
    }
    return (int64_t)brink_f64_bits((least + (double)below(random, (int64_t)(most - least) + 1)) / 16 + 0.0);
}

static int64_t new_value(const draft *work, random_stream *random, int position) {
    const field_declaration *field = &work->problem.op->fields[position];
    switch (field->kind) {
    case FIELD_CHOICE:
        return below(random, field->most + 1);
    case FIELD_SIZE:
        return small_size(random, field,
                          MAX(SMALL_BITS / MAX(work->problem.fields.length[position], 1), 1) + 1);
    case FIELD_INTEGER:
        return new_integer(work, random, field);
    case FIELD_REAL:
        return new_real(random, field);
    default:
        return below(random, 1000);
    }
}

static void renew(draft *work, random_stream *random, knob renewed) {
    /* Drawing again, where projecting would favour the values beside those that are ruled out. */
    enum { MOST_DRAWS = 3 };
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        const int64_t value = new_value(work, random, renewed.field);
        if (draft_set(work, renewed, value, LEAN_NEAREST) == value) {
            return;
        }
    }
}

static int64_t another_size(const draft *work, random_stream *random) {
    knob other;
    return pick_knob(work, random, work->searcher->fields_of_kind[FIELD_SIZE], &other)
               ? draft_get(work, other)
               : 1;
}

static int64_t changed_size(const draft *work, random_stream *random, int64_t size) {
    const int digits = 64 - __builtin_clzll((uint64_t)size | 1);
    switch (below(random, 9)) {
    case 0:
        return saturated_sum(size, either_sign(random, 1));
    case 1:
    case 2:
        /* Steps of every scale let feedback on a kernel's own arithmetic close in on a limit. */
        return saturated_sum(size, either_sign(random, any_magnitude(random, MIN(digits, 62))));
    case 3:
        return random_one_in(random, 2) ? size / 2 : saturated_sum(size, size);
    case 4: {
        const int64_t multiple = INT64_C(2) << below(random, MIN(digits, 10));
        return saturated_sum(size, multiple - 1) & -multiple;
    }
    case 5:
        return ordinary_size(random, LARGE_BITS);
    case 6:
        /* Code has paths for a size that is a multiple of another. */
        return MIN(another_size(work, random), BRINK_MAX_SIZE) *
               ordinary_size(random, 1 + (int)below(random, 16));
    default:
        return near_another(work, random);
    }
}

void move_size_up(draft *work, random_stream *random) {
    knob raised;
    if (pick_knob(work, random, work->searcher->fields_of_kind[FIELD_SIZE], &raised)) {
        draft_set(work, raised, ordinary_size(random, LARGE_BITS), LEAN_NEAREST);
    }
}

void move_size_down(draft *work, random_stream *random) {
    knob knobs[CASE_MAX_VALUES];
    const int count = draft_knobs(work, work->searcher->fields_of_kind[FIELD_SIZE], knobs);
    int largest = (int)below(random, count);
    for (int i = 0; i < count; i++) {
        if (draft_get(work, knobs[i]) > draft_get(work, knobs[largest]) && !random_one_in(random, 4)) {
            largest = i;
        }
    }
    if (count > 0) {
        const int digits = 63 - __builtin_clzll((uint64_t)draft_get(work, knobs[largest]) | 1);
        draft_set(work, knobs[largest], any_magnitude(random, MAX(digits, 1)), LEAN_NEAREST);
    }
    for (int tensor = 0; tensor < work->problem.op->tensor_count; tensor++) {
        layout_style *style = &work->styles[tensor];
        for (int axis = 0; axis < style->rank; axis++) {
            if (style->amount[axis] >> TILE_BITS && random_one_in(random, 2)) {
                style->amount[axis] >>= below(random, LARGE_BITS);
            }
        }
    }
}

static void resize(draft *work, random_stream *random, int field, int length) {
    test_case *fields = &work->problem.fields;
    const int old_length = fields->length[field];
    case_resize(fields, field, length);
    for (uint64_t rest = fields->op->fields[field].group; rest; rest &= rest - 1) {
        const int member = __builtin_ctzll(rest);
        /* Defaults are valid together where random integers, such as axes, often are not. */
        if (fields->op->fields[member].kind == FIELD_INTEGER && random_one_in(random, 2)) {
            draft_reset(work, member);
            continue;
        }
        for (int entry = old_length; entry < length; entry++) {
            renew(work, random, (knob){member, entry});
        }
    }
}

void move_siblings_to_ends(draft *work, random_stream *random, knob entry) {
    const field_declaration *fields = work->problem.op->fields;
    const uint64_t integers = work->searcher->fields_of_kind[FIELD_INTEGER];
    for (uint64_t rest = fields[entry.field].group & integers; rest; rest &= rest - 1) {
        const int field = __builtin_ctzll(rest);
        const int64_t pick = below(random, 3);
        if (pick > 0) {
            draft_set(work, (knob){field, entry.entry}, pick == 1 ? fields[field].least : fields[field].most,
                      LEAN_NEAREST);
        }
    }
}

void move_length(draft *work, random_stream *random, int field, int length) {
    resize(work, random, field, domain_admit_length(&work->searcher->allowed, field, length));
}

static bool may_shorten(const draft *work, int field) {
    const int length = work->problem.fields.length[field];
    return length > 0 && (work->searcher->allowed.lengths[field] & field_bit(length - 1));
}

void move_list_down(draft *work, random_stream *random) {
    knob removed;
    if (pick_knob(work, random, work->searcher->lists, &removed) && may_shorten(work, removed.field)) {
        draft_remove_entry(work, removed);
    }
}

static void move_list(draft *work, random_stream *random, int field) {
    test_case *fields = &work->problem.fields;
    const uint64_t lengths = work->searcher->allowed.lengths[field];
    const int length = fields->length[field];
    const int64_t pick = below(random, 3);
    const int entry = (int)below(random, length);
    if (pick == 0 && may_shorten(work, field)) {
        draft_remove_entry(work, (knob){field, entry});
    } else if (pick == 1 && length > 1) {
        const int64_t other = (entry + 1 + below(random, length - 1)) % length;
        for (uint64_t rest = fields->op->fields[field].group; rest; rest &= rest - 1) {
            int64_t *entries = case_entries(fields, __builtin_ctzll(rest));
            const int64_t moved = entries[entry];
            entries[entry] = entries[other];
            entries[other] = moved;
        }
    } else {
        const int longer = domain_admit_length(&work->searcher->allowed, field, length + 1);
        resize(work, random, field, longer == length && lengths ? random_bit(random, lengths) : longer);
    }
}

void move_something(draft *work, random_stream *random) {
    const search *searcher = work->searcher;
    const uint64_t *of_kind = searcher->fields_of_kind;
    const int64_t pick = below(random, 16);
    knob moved;
    if (pick < 2 && searcher->layouts_vary) {
        move_layout(work, random);
    } else if (pick < 4 && searcher->lists) {
        move_list(work, random, random_bit(random, searcher->lists));
    } else if (pick < 7 && pick_knob(work, random, of_kind[FIELD_INTEGER], &moved)) {
        const int64_t nudged = saturated_sum(draft_get(work, moved), short_way(random));
        draft_set(work, moved, pick == 6 ? nudged : new_value(work, random, moved.field), LEAN_NEAREST);
    } else if (pick < 10 && pick_knob(work, random, searcher->variants, &moved)) {
        renew(work, random, moved);
    } else if (pick < 15 && pick_knob(work, random, of_kind[FIELD_SIZE], &moved)) {
        const int64_t size = random_one_in(random, 3) ? new_value(work, random, moved.field)
                                                      : changed_size(work, random, draft_get(work, moved));
        draft_set(work, moved, size, LEAN_NEAREST);
    } else {
        renew(work, random, (knob){searcher->op->seed_field, 0});
    }
}

void move_variant(draft *work, random_stream *random) {
    knob moved;
    if (random_one_in(random, 3) && pick_knob(work, random, work->searcher->variants, &moved)) {
        renew(work, random, moved);
    }
    renew(work, random, (knob){work->searcher->op->seed_field, 0});
}

void move_everything(draft *work, random_stream *random) {
    const search *searcher = work->searcher;
    const brink_operator *op = searcher->op;
    for (int field = 0; field < op->own_field_count; field++) {
        const uint64_t lengths = searcher->allowed.lengths[field];
        if (__builtin_ctzll(op->fields[field].group) != field || lengths == 0) {
            continue;
        }
        /* Mostly one to three entries, where the preconditions allow that. */
        const uint64_t usual = lengths & 0xe;
        case_resize(&work->problem.fields, field, 0);
        resize(work, random, field, random_bit(random, usual && !random_one_in(random, 4) ? usual : lengths));
    }
    renew(work, random, (knob){op->seed_field, 0});
    const bool dense = random_one_in(random, 2);
    for (int tensor = 0; tensor < op->tensor_count; tensor++) {
        if (!(searcher->allowed.layouts[tensor] & 1U << LAYOUT_DENSE) ||
            (!dense && random_one_in(random, 2))) {
            move_tensor_layout(work, random, tensor);
        }
    }
    if (!dense && random_one_in(random, 2)) {
        move_layout(work, random);
    }
}
