/* Targets that build in a moment, and that a test steers through files in the current folder. */
#define COPY_PLACE BRINK_HOST
#include "../cli/copy.h"

#include <stdio.h>
#include <unistd.h>

static brink_status copy(const brink_call *call, uint32_t added) {
    const uint32_t *input = brink_tensor(call, "input")->data;
    uint32_t *output = brink_tensor(call, "output")->data;
    for (int64_t i = 0; i < brink_int(call, "count"); i++) {
        output[i] = input[i] + added;
    }
    return BRINK_DONE;
}

/* Wrong for some counts, unless there is a file `mended`. If there is a pipe `gate`, the first call waits
 * until it has been opened and closed. */
static brink_status gated(const brink_call *call) {
    FILE *gate = fopen("gate", "re");
    if (gate) {
        unlink("gate");
        fgetc(gate);
        fclose(gate);
    }
    return copy(call, brink_int(call, "count") >= 500 && access("mended", F_OK) != 0);
}

/* Correct, and appends its process and each count to the file `log`. */
static brink_status logged(const brink_call *call) {
    FILE *log = fopen("log", "ae");
    if (log) {
        fprintf(log, "%d %lld\n", getpid(), (long long)brink_int(call, "count"));
        fclose(log);
    }
    return copy(call, 0);
}

BRINK_TARGET("copy/gated", gated, "count<=1000");
BRINK_TARGET("copy/logged", logged, "count<=1000");
BRINK_TARGET("copy/logged_too", logged, "count<=1000");
