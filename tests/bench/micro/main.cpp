/// Times the microstructure filter against the plain loop, at 10 microns a texel: on a face's tension, and from file to
/// file.
#include <omp.h>

#include <ctime>
#include "engine/formats/character_reader.hpp"
#include "engine/output/maps/map_jobs.hpp"
#include "engine/output/maps/map_sets.hpp"
#include "engine/output/maps/micro_look.hpp"
#include "engine/output/maps/skin_cells.hpp"
#include "engine/output/maps/tension_image.hpp"
#include "engine/scene/scene.hpp"
#include "solvers/detail/pore_map.hpp"
#include "tests/support/plain_filter.hpp"

namespace sinew {
namespace {

constexpr double kTexel = 10e-6;

template <class Work>
double bestSeconds(int runs, const Work& work) {
    double best = 1e9;
    for (int run = 0; run < runs; ++run) {
        const double start = omp_get_wtime();
        work();
        best = std::min(best, omp_get_wtime() - start);
    }
    return best;
}

/// As `sinew micro --texel-size` takes them: the axis as it lies in UV space, and every texel the same square.
void evenOutTexels(Grid<MicroCell>& cells) {
    for (MicroCell& cell : cells.cells)
        if (!cell.texelsPerMetre.isZero(0))
            cell = {withAxisThrough(cell.strain, cell.texelsPerMetre), 1,
                    Mat2f::Identity() / static_cast<float>(kTexel)};
}

/// On skin: the RMS difference over the heights' deviation, and the mean step between columns on the edges of blocks
/// over the plain loop's, which blocks that showed would raise.
Vec2 differences(const MicroBand& band, const Grid<float>& tuned, const Grid<float>& plain,
                 const Grid<TensionTexel>& skin) {
    const int margin = band.heightMargin();
    Vec2 squares = Vec2::Zero();
    Vec2 steps = Vec2::Zero();
    for (int y = 0; y < band.height; ++y) {
        const float* exact = &plain.at(margin, y + margin);
        for (int x = 1; x < band.width; ++x) {
            if (skin.at(x, y).triangle < 0) continue;
            squares += Vec2(tuned.at(x, y) - exact[x], band.heights.at(x + margin, y + margin)).cwiseAbs2();
            if (x % kLargestBlock == 0)
                steps += Vec2(tuned.at(x, y) - tuned.at(x - 1, y), exact[x] - exact[x - 1]).cwiseAbs();
        }
    }
    return {std::sqrt(squares.x() / squares.y()), steps.x() / steps.y()};
}

void compareOnSkin(const SkinSource& skin, const TexelWindow& window, double metresPerUv, bool hasEvenTexels) {
    const MicroCurves curves = readMicroCurves({});
    const auto withMargin = [&](int margin) {
        return window.part(-margin, -margin, window.width + 2 * margin, window.height + 2 * margin);
    };
    Grid<float> scales, plain, tuned;
    double plainSeconds = 0;
    for (const MicroQuality quality : {MicroQuality::Standard, MicroQuality::Fine}) {
        MicroBand band;
        band.reshape(window.width, window.height, quality,
                     curves.widestSigma() / (hasEvenTexels ? kTexel : texelSizes(skin.charts, window).finest));
        poreMap().sample(withMargin(band.heightMargin()), metresPerUv / kPoreMapSize, band.heights.cells.data(),
                         band.heights.width);
        SkinCells cells(skin, window, 1, 1, {}, {});
        if (plain.cells.empty()) {
            Grid<MicroCell> texels;
            cells.fill(withMargin(band.heightMargin()), texels, scales);
            if (hasEvenTexels) evenOutTexels(texels);
            plainSeconds = bestSeconds(3, [&] { plain = test::plainFilter(texels, band.heights); });
        }
        cells.fill(withMargin(band.cellMargin()).coarser(band.cellSize()), band.cells, scales);
        if (hasEvenTexels) evenOutTexels(band.cells);
        const double seconds = bestSeconds(15, [&] { filterMicrostructure(curves, band, tuned); });
        const Vec2 found = differences(band, tuned, plain, rasteriseTension(skin.charts, skin.strains, window, 0));
        fmt::print(
            "  {} texels, {:8} {:5.1f} ms against {:4.0f}: {:3.0f} times faster, {:.2f}% RMS, edge steps {:.3f}\n",
            hasEvenTexels ? "even" : "true", quality == MicroQuality::Fine ? "fine" : "standard", 1e3 * seconds,
            1e3 * plainSeconds, plainSeconds / seconds, 100 * found.x(), found.y());
    }
}

/// On two windows: where the face is strained most, and where it is strained much.
void benchFace(const Path& head, std::span<const std::string> shapes) {
    constexpr int kSide = 2048;
    const Warn quiet = [](const std::string&) {};
    const Character character = readCharacter(head, quiet);
    std::vector<Vec3f> posed = character.surface.points;
    for (const Shape& shape : character.shapes)
        for (int i = 0; std::ranges::count(shapes, shape.name) > 0 && i < count(shape.points); ++i)
            posed[shape.points[i]] += shape.deltas[i];
    const TensionMesh tension(character.surface);
    const UvLayout layout = mapSets(character, tension, {}, quiet)[0].layout;
    const std::vector<CornerStrains> strains = cornerStrains(tension, layout.charts, posed);
    const SkinSource skin{layout.charts, strains, {}};

    constexpr int kProbes = 256;
    const TexelWindow tile = windowOver(regionOfTile(layout.tiles[0]), kProbes, kProbes);
    const Grid<TensionTexel> probes = rasteriseTension(layout.charts, strains, tile, 0);
    std::vector<std::pair<float, int>> ranked;
    for (int i = 0; i < count(probes.cells); ++i)
        if (probes.cells[i].triangle >= 0) ranked.emplace_back(probes.cells[i].strain.norm(), i);
    std::ranges::sort(ranked);
    for (const double rank : {0.999, 0.9}) {
        const int probe = ranked[static_cast<int>(rank * count(ranked))].second;
        const Vec2 centre = tile.centre(probe % kProbes, probe / kProbes);
        double metresPerUv = layout.charts[probes.cells[probe].triangle].metresPerUv;
        TexelWindow window{};
        for (int round = 0; round < 8; ++round) {  // until the window's median texel is the size wanted
            const Vec2 half = Vec2::Constant(kSide * kTexel / metresPerUv / 2);
            window = windowOver({centre - half, centre + half}, kSide, kSide);
            metresPerUv = texelSizes(layout.charts, window).typical / window.texel.x();
        }
        fmt::print(
            "{0} x {0} texels of {1:.1f} microns around UV ({2:.3f}, {3:.3f}), strained more than {4:g}% of the face\n",
            kSide, 1e6 * texelSizes(layout.charts, window).typical, centre.x(), centre.y(), 100 * rank);
        for (const bool hasEvenTexels : {true, false}) compareOnSkin(skin, window, metresPerUv, hasEvenTexels);
    }
}

void writeWhole(const Path& path, const ImageLayout& layout, std::span<const float> values) {
    OutputSet outputs;
    const std::unique_ptr<ImageWriter> image = openImage(outputs.stage(path), layout);
    image->write(values);
    image->finish();
    outputs.commit();
}

/// On one thread, from a 16-bit PNG and a 1K tension map whose ratios run from 0.8 to 1.3, to a float EXR.
void benchFiles(const Path& folder) {
    constexpr int kSide = 2048;
    constexpr int kTensionSide = 1024;
    constexpr int kFrames = 10;
    omp_set_num_threads(1);
    Grid<float> heights(kSide, kSide);
    poreMap().sample({Vec2::Zero(), Vec2::Constant(kTexel), kSide, kSide}, 1 / kPoreMapSize, heights.cells.data(),
                     kSide);
    for (float& height : heights.cells) height = 0.5F + height / 256;
    writeWhole(folder / "heights.png", {kSide, kSide, 1, PixelFormat::Png16}, heights.cells);
    std::vector<float> tension;
    for (int y = 0; y < kTensionSide; ++y) {
        for (int x = 0; x < kTensionSide; ++x) {
            const Vec2f ratios = 0.8F + 0.5F * Eigen::Array2i(x, y).cast<float>() / kTensionSide;
            tension.insert(tension.end(), {ratios.maxCoeff(), ratios.minCoeff(), ratios.sum(), 1});
        }
    }
    const PathPattern tensions(folder / "tension.##.exr");
    for (int frame = 1; frame <= kFrames; ++frame)
        writeWhole(tensions.at(frame), {kTensionSide, kTensionSide, 4, PixelFormat::ExrFloat}, tension);

    const auto processorSeconds = [](const auto& work) {
        const std::clock_t start = std::clock();
        work();
        return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    };
    const double plain = processorSeconds([&] {
        const TensionImage strains(tensions.at(1), kSide, kSide);
        Grid<MicroCell> cells(kSide, kSide);
        for (int y = 0; y < kSide; ++y)
            for (int x = 0; x < kSide; ++x)
                cells.at(x, y) = {strains.at(Vec2(x + 0.5, y + 0.5) / kSide), 1,
                                  Mat2f::Identity() / static_cast<float>(kTexel)};
        writeWhole(folder / "plain.exr", {kSide, kSide, 1, PixelFormat::ExrFloat, Compression::None},
                   test::plainFilter(cells, readImage(folder / "heights.png")).cells);
    });
    MicroJob job;
    job.tension = folder / "tension.##.exr";
    job.texel = kTexel;
    job.settings = Actor().settings();
    job.look.height = folder / "heights.png";
    job.maps.micro = folder / "micro.##.exr";
    job.maps.size = kSide;
    job.maps.force = true;
    for (const int frames : {1, kFrames}) {
        job.frames = FrameRange{1, frames};
        OutputSet outputs;
        const double each = processorSeconds([&] {
                                bakeMicro(
                                    job, outputs, [](double) {}, [](const std::string&) {});
                            }) /
                            frames;
        fmt::print("file to file, {} in the sequence: {:.0f} ms a frame against {:.0f}: {:.1f} times faster\n", frames,
                   1e3 * each, 1e3 * plain, plain / each);
    }
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    if (argc < 3) {
        fmt::print(stderr, "Usage: sinew_bench_micro HEAD SHAPE...\n");
        return 1;
    }
    sinew::benchFace(argv[1], std::vector<std::string>(argv + 2, argv + argc));
    std::string folder = std::filesystem::temp_directory_path() / "sinew-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) return 1;
    sinew::benchFiles(folder);
    std::filesystem::remove_all(folder);
}
