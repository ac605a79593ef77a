/* Refuses a launch as hardware would, and otherwise runs it whole or in part, as the run's plan says. */
#include "device/sim/launch.h"

#include "device/sim/block.h"
#include "device/sim/gauges.h"
#include "device/sim/memory.h"

#include <inttypes.h>

/* A fiber costs about as much as this many rounds of a loop. Below PARALLEL_THREADS, forking does not pay. */
enum { STEPS_A_FIBER = 16, PARALLEL_THREADS = 1 << 16, WHOLE_FIBER_BLOCKS = 3 };

G_GNUC_PRINTF(1, 2) static bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    verdict_find(&run.found, KIND_LAUNCH_ERROR, "the launch is refused: %s", why);
    run.evidence.culprit = sim_actor_at(brink_sim_state.site);
    run.launch_refused = true;
    return false;
}

static bool is_within_limits(const sim_kernel *kernel, const uint32_t grid[3], const uint32_t block[3],
                             uint64_t shared_bytes, uint64_t shared_limit) {
    const sim_arch *arch = run.arch;
    for (int axis = 0; axis < 3; axis++) {
        const char name = "xyz"[axis];
        if (grid[axis] == 0 || grid[axis] > arch->max_grid[axis]) {
            return refuse("gridDim.%c is %u, and must be from 1 to %u", name, grid[axis],
                          arch->max_grid[axis]);
        }
        if (block[axis] == 0 || block[axis] > arch->max_block[axis]) {
            return refuse("blockDim.%c is %u, and must be from 1 to %u", name, block[axis],
                          arch->max_block[axis]);
        }
        gauges_note_grid(axis, grid[axis],
                         (int64_t)MIN(arch->max_grid[axis], arch->max_axis_threads / block[axis]));
        if ((uint64_t)grid[axis] * block[axis] > arch->max_axis_threads) {
            return refuse("%u blocks of %u threads along %c are more than %" PRIu64 " threads", grid[axis],
                          block[axis], name, arch->max_axis_threads);
        }
    }
    const uint64_t threads = (uint64_t)block[0] * block[1] * block[2];
    if (threads > kernel->max_threads) {
        return refuse("a block has %" PRIu64 " threads, and this kernel's limit is %" PRIu64, threads,
                      kernel->max_threads);
    }
    for (uint64_t i = 0; i < kernel->shared_count && shared_bytes <= shared_limit; i++) {
        shared_bytes += kernel->shared[i].bytes;
    }
    return shared_bytes <= shared_limit ||
           refuse("a block needs %" PRIu64 " bytes of shared memory, and may have %" PRIu64, shared_bytes,
                  shared_limit);
}

static void run_blocks(const sim_kernel *kernel, void **arguments, double threads) {
    const bool fibers = kernel->flags & KERNEL_FIBERS;
    const uint64_t stored = brink_sim_state.stored;
    const bool large =
        threads > (double)run.plan.whole_threads && block_count() > (fibers ? WHOLE_FIBER_BLOCKS : 0);
    if (run.plan.samples && large) {
        run.launch_partial = true;
        launch_sample();
    } else if (run.plan.streams && !(kernel->flags & KERNEL_ATOMICS) && !run.schedule && block_count() > 1 &&
               threads >= (double)PARALLEL_THREADS && !writes_host_memory(kernel, arguments)) {
        launch_parallel();
    } else {
        launch_whole(0, block_count());
    }
    launch_last_tile();
    run.coverable += (double)(brink_sim_state.stored - stored);
}

bool sim_launch(const sim_kernel *kernel, const uint32_t grid[3], const uint32_t block[3],
                uint64_t shared_bytes, uint64_t shared_limit, void **arguments) {
    if (run.evidence.over) {
        return true;
    }
    if (!is_within_limits(kernel, grid, block, shared_bytes, shared_limit)) {
        return false;
    }
    const double threads = (double)grid[0] * grid[1] * grid[2] * block[0] * block[1] * block[2];
    const double cost = threads * (kernel->flags & KERNEL_FIBERS ? STEPS_A_FIBER : 1);
    if (kernel->frame_bytes > MAX_FRAME_BYTES) {
        sim_give_up(OUTCOME_ERROR,
                    "%s has more than %d bytes of variables a thread, which the simulator cannot hold",
                    kernel->site->function, MAX_FRAME_BYTES);
    } else if (threads >= 0x1p62 || (!run.plan.samples && cost > (double)run.steps_left)) {
        sim_give_up(OUTCOME_INCONCLUSIVE,
                    "a launch of %.3g threads is too large to run whole unasked; try --full", threads);
    }
    if (run.evidence.over) {
        return true;
    }
    sim_site *launch_site = brink_sim_state.site;
    memcpy(brink_sim_state.grid_size, grid, sizeof brink_sim_state.grid_size);
    memcpy(brink_sim_state.block_size, block, sizeof brink_sim_state.block_size);
    brink_sim_state.dynamic_shared_bytes = (uint32_t)shared_bytes;
    run.kernel = kernel;
    run.launcher = launch_site;
    run.first_launch_unit = run.unit + 1;
    run.launch_partial = false;
    run.launch_doubted = false;
    blocks_begin_launch(arguments);
    run_blocks(kernel, arguments, threads);
    blocks_end_launch();
    run.kernel = NULL;
    sim_begin_unit();

    run.launch_partial |= run.evidence.over;
    run.evidence.partial |= run.launch_partial;
    run.coverable += run.launch_doubted ? INFINITY : 0;
    buffers_end_launch(kernel, arguments);
    run.launch_partial = false;
    brink_sim_state.site = launch_site;
    return true;
}
