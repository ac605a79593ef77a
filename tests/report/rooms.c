/* Planners that end in each way that a report tells apart. They build in a moment. */
#include "room.h"

static brink_status give(const brink_call *call, int64_t room) {
    *(int64_t *)brink_tensor(call, "room")->data = room;
    return BRINK_DONE;
}

static brink_status run_wide(const brink_call *call) {
    const int64_t bytes = brink_int(call, "bytes");
    if (bytes < 0) {
        return give(call, 0); /* never runs */
    }
    return give(call, bytes);
}
BRINK_TARGET("room/wide", run_wide, "");

static brink_status run_narrow(const brink_call *call) {
    const uint32_t bytes = (uint32_t)brink_int(call, "bytes");
    return give(call, bytes);
}
BRINK_TARGET("room/narrow", run_narrow, "");

static brink_status run_capped(const brink_call *call) {
    return brink_int(call, "bytes") >= INT64_C(1) << 32 ? BRINK_DECLINED : run_wide(call);
}
BRINK_TARGET("room/capped", run_capped, "");
