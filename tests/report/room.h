/* The smallest planner, `room`: any room that holds `bytes` will do. */
#ifndef BRINK_TESTS_REPORT_ROOM_H
#define BRINK_TESTS_REPORT_ROOM_H

#include <brink_operator.h>

static bool verify_room(const brink_view *view, const void *const *data, int64_t *reach, char *why,
                        size_t why_size) {
    *reach = *(const int64_t *)data[0];
    strncpy(why, "the room is too small", why_size);
    return *reach >= view->field[0].integer;
}

static void describe_room(brink_problem *problem) {
    brink_quantity(problem, "needed", brink_get(problem, "bytes"));
}

static void declare_room(brink_operator *op) {
    brink_add_size(op, "bytes", 0, BRINK_MAX_SIZE, 1);
    brink_add_tensor(op, "room", BRINK_OUT | BRINK_HOST, "i64", "1");
    brink_describe_with(op, describe_room);
    brink_verify_with(op, verify_room);
}

BRINK_OPERATOR(room, declare_room, brink_stored_bits, brink_no_reference);

#endif
