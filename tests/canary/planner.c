/* Host code with no 64-bit arithmetic at all, and an operator whose declaration has some. */
#include <brink.h>
#include <brink_operator.h>

static void declare_echo(brink_operator *op) {
    int64_t most = BRINK_MAX_SIZE;
    most /= 2;
    brink_add_size(op, "count", 1, most, 1);
    brink_add_tensor(op, "output", BRINK_OUT | BRINK_HOST, "i64", "1");
}

BRINK_OPERATOR(echo, declare_echo, brink_stored_bits, brink_no_reference);

static brink_status run(const brink_call *call) {
    *(int64_t *)brink_tensor(call, "output")->data = brink_int(call, "count");
    return BRINK_DONE;
}

BRINK_TARGET("echo/plain", run, "");
