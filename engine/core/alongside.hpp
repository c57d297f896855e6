#pragma once

#include <omp.h>
#include <future>

namespace sinew {

/// Starts `work` on a thread of its own, with as many OpenMP threads as the caller has. A caller with only one does
/// the work itself, when it asks for the result. The future waits for the work before it is destroyed.
template <class Work>
[[nodiscard]] auto alongside(Work work) {
    const int threads = omp_get_max_threads();
    return std::async(threads > 1 ? std::launch::async : std::launch::deferred, [work = std::move(work), threads] {
        omp_set_num_threads(threads);
        return work();
    });
}

}  // namespace sinew
