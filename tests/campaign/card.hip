/* Targets for the stand-in card, whose memory is the host's. A process locks the file `card` from its first
 * call until it ends, and makes the file `clash` if another has it. */
#include "../cli/copy.h"

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>

template <int64_t wrong_from> static brink_status run(const brink_call *call) {
    static const int card = open("card", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (flock(card, LOCK_EX | LOCK_NB) != 0) {
        creat("clash", 0666);
    }
    const int64_t count = brink_int(call, "count");
    if (count > 0) {
        memcpy(brink_tensor(call, "output")->data, brink_tensor(call, "input")->data,
               sizeof(int) * (count - (count >= wrong_from ? 1 : 0)));
    }
    return BRINK_DONE;
}

BRINK_TARGET("copy/first", run<1001>, "count<=1000");
BRINK_TARGET("copy/short", run<500>, "count<=1000");
BRINK_TARGET("copy/last", run<1001>, "count<=1000");
