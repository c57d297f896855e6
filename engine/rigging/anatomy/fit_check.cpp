#include "engine/rigging/anatomy/fit_check.hpp"
namespace sinew {
namespace {

// Lengths are for an adult human, and grow with the figure.
constexpr double kOutsideTolerance = 0.01;  // [m] that a point may stand out of the skin
constexpr double kMostOutside = 0.2;        // the share of a part's points that may stand farther
constexpr double kWidestGap = 0.02;         // [m] that a fibre may stand out of the skin between two nodes
constexpr double kMostStretch = 3;          // of an element, by settling
constexpr double kLeastLength = 0.6;        // the share of a fibre's length that must be left after settling
constexpr double kLeastVolume = 0.25;       // and of a muscle's volume
constexpr double kPinchedArea = 0.15;       // of a section, that most of them must exceed
constexpr double kBoneDent = 0.015;         // [m] that settling may move a bone's point
constexpr double kMostDented = 0.3;         // the share of its points that may move farther

bool standsOut(const Figure& figure, const Vec3f& point, double tolerance) {
    const std::optional<SurfaceHit> hit = figure.skin.nearestOuter(point);
    return hit && hit->distance > tolerance * figure.size;
}

double elementLength(const Fibre& fibre, int element) {
    return (fibre[element + 1].position - fibre[element].position).norm();
}

/// In proportion to the muscle's volume.
double bulkOf(const MuscleLayout& layout) {
    double bulk = 0;
    for (const Fibre& fibre : layout.fibres)
        for (int e = 0; e + 1 < count(fibre); ++e)
            bulk += elementLength(fibre, e) * (fibre[e].radii.prod() + fibre[e + 1].radii.prod());
    return bulk;
}

}  // namespace

FitFault checkFit(const Figure& figure, const MuscleLayout& placed, const MuscleLayout& settled) {
    int nodes = 0;
    int outside = 0;
    int pinched = 0;
    bool bridges = false;
    bool collapses = false;
    for (int f = 0; f < count(settled.fibres); ++f) {
        const Fibre& fibre = settled.fibres[f];
        const double length = pathLength(placed.fibres[f]);
        if (!std::isfinite(pathLength(fibre))) return FitFault::Crushed;
        collapses = collapses || pathLength(fibre) <= kLeastLength * length;
        nodes += count(fibre);
        for (const LayoutNode& node : fibre)
            if (standsOut(figure, node.position.cast<float>(), kOutsideTolerance)) ++outside;
        for (int i = 0; i < count(fibre); ++i)
            if (fibre[i].radii.prod() < kPinchedArea * placed.fibres[f][i].radii.prod()) ++pinched;
        for (int e = 0; e + 1 < count(fibre); ++e) {
            const Vec3 middle = (fibre[e].position + fibre[e + 1].position) / 2;
            bridges = bridges || elementLength(fibre, e) > kMostStretch * length / (count(fibre) - 1) ||
                      standsOut(figure, middle.cast<float>(), kWidestGap);
        }
    }
    if (outside > kMostOutside * nodes) return FitFault::LeavesBody;
    if (bridges) return FitFault::BridgesAir;
    return collapses || 2 * pinched > nodes || bulkOf(settled) <= kLeastVolume * bulkOf(placed) ? FitFault::Crushed
                                                                                                : FitFault::None;
}

FitFault checkFit(const Figure& figure, std::span<const Vec3f> placed, std::span<const Vec3f> settled) {
    constexpr int kSamples = 200;
    int samples = 0;
    int outside = 0;
    int dented = 0;
    for (int p = 0; p < count(settled); p += count(settled) / kSamples + 1, ++samples) {
        if (!settled[p].allFinite()) return FitFault::Crushed;
        if (standsOut(figure, settled[p], kOutsideTolerance)) ++outside;
        if ((settled[p] - placed[p]).norm() > kBoneDent * figure.size) ++dented;
    }
    if (outside > kMostOutside * samples) return FitFault::LeavesBody;
    return dented > kMostDented * samples ? FitFault::Crushed : FitFault::None;
}

}  // namespace sinew
