/// Writes an Alembic archive of over 4 GB, and reads its last sample back.
#include <omp.h>

#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/export/cache_writer.hpp"

int main(int argc, char** argv) {
    using namespace sinew;
    constexpr int kPoints = 1'000'000;
    constexpr int kFrames = 130;
    if (argc != 2) {
        fmt::print(stderr, "Usage: sinew_bench_archive FILE.abc\n");
        return 1;
    }
    std::vector<Vec3f> points(kPoints);
    for (int p = 0; p < kPoints; ++p) points[p] = Vec3f(0, static_cast<float>(p % 1000), static_cast<float>(p) / 1000);
    const CacheLayout layout{{{"grid", {{3}, {0, 1, 1000}, {}, {}}, points, {}}}, 1001, kFrames, 24, 1, {}};
    const double started = omp_get_wtime();
    OutputSet outputs;
    const auto writer = openCache(argv[1], layout, outputs);
    for (int frame = 0; frame < kFrames; ++frame) {
        for (Vec3f& point : points) point.x() += 1;
        writer->write(std::vector<MeshSample>{{points, points, points, {}}});
    }
    writer->finish();
    outputs.commit();
    const bool isWhole = readCache(argv[1])->points(kFrames - 1) == points;
    fmt::print("{:.2f} GB in {:.1f} s; the last sample {}\n",
               static_cast<double>(std::filesystem::file_size(argv[1])) / 1e9, omp_get_wtime() - started,
               isWhole ? "reads back" : "DIFFERS");
    return isWhole ? 0 : 1;
}
