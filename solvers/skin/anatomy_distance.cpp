#include "solvers/skin/anatomy_distance.hpp"
#include <utility>

namespace sinew {
namespace {

/// Each voxel's nearest point of the mesh, if it lies next to the mesh; else far away.
std::vector<Vec3f> nearestOnSurface(const TriangleMesh& mesh, const VoxelGrid& grid) {
    std::vector<Vec3f> nearest(grid.sizes.prod(), Vec3f::Constant(1e6F));
    for (const Triangle& t : mesh.triangles) {
        const Vec3f& first = mesh.points[t[0]];
        const Vec3f along = mesh.points[t[1]] - first;
        const Vec3f across = mesh.points[t[2]] - first;
        const Vec3f normal = along.cross(across).normalized();
        const int steps = 1 + static_cast<int>(1.5F * std::max(along.norm(), across.norm()) / grid.spacing);
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) {
                const Vec3f sample = first + (along * i + across * j) / steps;
                const Vec3i voxel = grid.voxelAt(sample);
                const Vec3f centre = grid.centreOf(voxel);
                const Vec3f foot = mix(sample, Vec3f(centre - normal * normal.dot(centre - sample)), 0.5F);
                Vec3f& kept = nearest[grid.indexOf(voxel)];
                if ((foot - centre).squaredNorm() < (kept - centre).squaredNorm()) kept = foot;
            }
        }
    }
    return nearest;
}

/// Hands nearest points on from voxel to voxel (Danielsson 1980), as offsets from their centres.
void sweepOffsets(const VoxelGrid& grid, std::vector<Vec3f>& offsets) {
    const Vec3i& sizes = grid.sizes;
    for (int pass = 0; pass < 4; ++pass) {
        const Vec3i way(pass % 2 == 0 ? 1 : -1, pass == 0 || pass == 3 ? 1 : -1, pass < 2 ? 1 : -1);
        const Vec3i start = (way.array() > 0).select(Vec3i::Ones(), sizes - Vec3i::Constant(2));
        const Vec3f step = way.cast<float>() * grid.spacing;
        const int backInY = way.y() * grid.stride(1);
        const int backInZ = way.z() * grid.stride(2);
        for (int k = 0, z = start.z(); k + 1 < sizes.z(); ++k, z += way.z()) {
            for (int j = 0, y = start.y(); j + 1 < sizes.y(); ++j, y += way.y()) {
                int index = grid.indexOf({start.x(), y, z});
                Vec3f last = offsets[index - way.x()];
                for (int i = 0; i + 1 < sizes.x(); ++i, index += way.x()) {
                    Vec3f best = offsets[index];
                    float least = best.squaredNorm();
                    const auto offer = [&](const Vec3f& offered) {
                        if (offered.squaredNorm() >= least) return;
                        best = offered;
                        least = offered.squaredNorm();
                    };
                    offer(last - Vec3f(step.x(), 0, 0));
                    offer(offsets[index - backInY] - Vec3f(0, step.y(), 0));
                    offer(offsets[index - backInZ] - Vec3f(0, 0, step.z()));
                    offsets[index] = last = best;
                }
            }
        }
    }
}

/// A sheet is the strands that share its owner.
bool isSheet(std::span<const TubeRange> tubes, int t) {
    return (t > 0 && tubes[t - 1].owner == tubes[t].owner) ||
           (t + 1 < count(tubes) && tubes[t + 1].owner == tubes[t].owner);
}

/// One side of the strip of a sheet that a section stands for, along that section's wide axis.
struct StripSide {
    float end = 0;    ///< it stops at a free edge, and laps over the next strip [m]
    float slope = 0;  ///< of the half-thickness
    float bend = 0;   ///< half of the mid-surface's curvature, towards the narrow axis [1/m]
};
using SheetStrip = std::array<StripSide, 2>;  ///< behind, then ahead

/// Where `strand` cuts the plane of `own`, sought from `row`: the centre, then the half-thickness. A fan's rows are
/// sheared, so its neighbour in the same row may lie far along the fibres.
Vec4f cutThrough(std::span<const TubeSection> strand, const TubeSection& own, int row) {
    const auto past = [&](int k) { return (strand[k].centre - own.centre).dot(own.tangent); };
    int k = std::min(row, count(strand) - 2);
    while (k > 0 && past(k) > 0) --k;
    while (k + 2 < count(strand) && past(k + 1) < 0) ++k;
    const float t = std::clamp(past(k) / std::min(past(k) - past(k + 1), -1e-9F), 0.0F, 1.0F);
    Vec4f cut;
    cut << mix(strand[k].centre, strand[k + 1].centre, t), mix(strand[k].radii.y(), strand[k + 1].radii.y(), t);
    return cut;
}

SheetStrip stripAt(const AnatomyShapes& shapes, int t, int row) {
    constexpr float kLap = 0.6F;  // of the way to the next strand
    const TubeRange& tube = shapes.tubes[t];
    const TubeSection& own = shapes.sections[tube.first + row];
    SheetStrip strip;
    for (const int other : {t - 1, t + 1}) {
        if (other < 0 || other == count(shapes.tubes) || shapes.tubes[other].owner != tube.owner) continue;
        const Vec4f cut = cutThrough(shapes.tubes[other].of(shapes.sections), own, row);
        const Vec3f apart = cut.head<3>() - own.centre;
        const float along = apart.dot(own.wideAxis);
        const float squared = along * along + 0.1F * own.radii.squaredNorm();
        StripSide& side = strip[along < 0 ? 0 : 1];
        if (kLap * std::abs(along) > std::abs(side.end))
            side = {kLap * along, along * (cut.w() - own.radii.y()) / squared, apart.dot(own.narrowAxis()) / squared};
    }
    return strip;
}

/// What changes evenly from an element's first section to its second.
template <class Value>
struct Along {
    Value first, change;

    Along() = default;
    Along(const Value& from, const Value& to) : first(from), change(to - from) {}
    [[nodiscard]] auto at(const Floats& t) const {
        if constexpr (std::is_same_v<Value, float>)
            return first + t * change;
        else
            return Vec3fs::all(first) + t * Vec3fs::all(change);
    }
};

/// An element as it lies now, laid out for the many blocks of points that meet it.
struct ElementShape {
    std::array<Vec3f, 2> tangents;
    std::array<float, 2> levels;  ///< of the two sections, along their tangents [m]
    Along<Vec3f> centre, majorAxis, minorAxis;
    Along<float> minor, major;
    std::array<Along<float>, 2> ends, slopes, bends;  ///< of a sheet's strip

    /// How far points lie past one section's plane [m].
    [[nodiscard]] Floats past(int end, const Vec3fs& points) const {
        return points.dot(Vec3fs::all(tangents[end])) - levels[end];
    }
    [[nodiscard]] Floats::Mask isBeside(const TubeElement& element, const Vec3fs& points) const {
        return ((past(0, points) >= 0) | (element.isFirst ? -1 : 0)) &
               ((past(1, points) <= 0) | (element.isLast ? -1 : 0));
    }
};

/// Fills one tube's part of `elements`, which are by their first section.
void shapeElements(const AnatomyShapes& shapes, int t, std::span<ElementShape> elements) {
    const TubeRange& tube = shapes.tubes[t];
    const bool isOfSheet = isSheet(shapes.tubes, t);
    SheetStrip next = isOfSheet ? stripAt(shapes, t, 0) : SheetStrip();
    for (int row = 0; row + 1 < tube.size; ++row) {
        const TubeSection& a = shapes.sections[tube.first + row];
        const TubeSection& b = shapes.sections[tube.first + row + 1];
        const SheetStrip own = std::exchange(next, isOfSheet ? stripAt(shapes, t, row + 1) : SheetStrip());
        const auto bothSides = [&](float StripSide::*member) {
            return std::array{Along(own[0].*member, next[0].*member), Along(own[1].*member, next[1].*member)};
        };
        ElementShape& shape = elements[tube.first + row] = {{a.tangent, b.tangent},
                                                            {a.tangent.dot(a.centre), b.tangent.dot(b.centre)},
                                                            {a.centre, b.centre},
                                                            {a.wideAxis, b.wideAxis},
                                                            {a.narrowAxis(), b.narrowAxis()},
                                                            {a.radii.y(), b.radii.y()},
                                                            {a.radii.x(), b.radii.x()},
                                                            bothSides(&StripSide::end),
                                                            bothSides(&StripSide::slope),
                                                            bothSides(&StripSide::bend)};
        if (isOfSheet || a.radii.y() + b.radii.y() <= a.radii.x() + b.radii.x()) continue;
        std::swap(shape.majorAxis, shape.minorAxis);
        std::swap(shape.major, shape.minor);
    }
}

struct FaceDistance {
    static constexpr float kAway = 1e6F;
    Floats distance = kAway;          ///< [m], unless the point lies beside another element
    Vec3fs outward = Vec3fs::Zero();  ///< along the normal
    Floats fraction = 0;              ///< from the first section to the second
};

/// From outside the piece between two sections, as from the nearest of the balls that fill it. Unlike tubeDistance()
/// it holds past the edge of a very flat one.
FaceDistance faceDistance(const TubeElement& element, const ElementShape& shape, const Vec3fs& point) {
    const Floats past = max(shape.past(0, point), 0);
    const Floats t = past / max(past + max(-shape.past(1, point), 0), 1e-12F);
    const Vec3fs axis = shape.majorAxis.at(t);
    Vec3fs offset = point - shape.centre.at(t);
    Floats ball = shape.minor.at(t);
    if (element.isOfSheet) {
        const Floats along = clamp(offset.dot(axis), shape.ends[0].at(t), shape.ends[1].at(t));
        const auto onItsSide = [&](const auto& sides) { return select(along < 0, sides[0].at(t), sides[1].at(t)); };
        offset -= along * axis + square(along) * onItsSide(shape.bends) * shape.minorAxis.at(t);
        ball += along * onItsSide(shape.slopes);
    } else {
        const Floats major = max(shape.major.at(t), ball);
        const Floats perMajor = 1 / major;
        const Floats share = clamp(offset.dot(axis) * perMajor, -1, 1);
        const Floats flatness = 1 - square(ball * perMajor);
        offset -= share * major * flatness * axis;
        ball *= sqrt(max(1 - flatness * square(share), 0));
    }
    return {select(shape.isBeside(element, point), offset.norm() - ball, FaceDistance::kAway), offset, t};
}

}  // namespace

DistanceField::DistanceField(const TriangleMesh& mesh, float spacing, float margin)
    : bounds_(boundsOf(mesh.points)),
      grid_{bounds_.min() - Vec3f::Constant(margin), spacing,
            ((bounds_.sizes().array() + 2 * margin) / spacing).cast<int>() + 1} {
    std::vector<Vec3f> offsets = nearestOnSurface(mesh, grid_);
    for (int z = 0, index = 0; z < grid_.sizes.z(); ++z)
        for (int y = 0; y < grid_.sizes.y(); ++y)
            for (int x = 0; x < grid_.sizes.x(); ++x) offsets[index++] -= grid_.centreOf({x, y, z});
    sweepOffsets(grid_, offsets);
    const Voxels voxels = voxelise(mesh, grid_);
    const float farthest = bounds_.diagonal().norm() + margin;
    distances_.resize(offsets.size() + 2);  // at() reads four in a row
    for (int i = 0; i < count(offsets); ++i)
        distances_[i] = std::min(offsets[i].norm(), farthest) * (voxels.isSolid(i) ? -1.0F : 1.0F);
}

[[gnu::flatten]] Floats DistanceField::at(const Vec3fs& points) const {
    const Vec3fs wanted = (points - Vec3fs::all(grid_.centreOf(Vec3i::Zero()))) * (1 / grid_.spacing);
    const Vec3fs local = wanted.cwiseMax({1, 1, 1}).cwiseMin(Vec3fs::all(grid_.sizes.cast<float>().array() - 2.001F));
    const Ints x = local.x.cast<int>();
    const Ints y = local.y.cast<int>();
    const Ints z = local.z.cast<int>();
    const Ints first = x + y * grid_.stride(1) + z * grid_.stride(2);
    const auto alongX = [&](int offset) {
        const Vec3fs run = gatherFours([&](int lane) { return &distances_[first[lane] + offset]; }).xyz;
        return mix(run.x, run.y, local.x - x.cast<float>());
    };
    const auto alongY = [&](int offset) {
        return mix(alongX(offset), alongX(offset + grid_.stride(1)), local.y - y.cast<float>());
    };
    return mix(alongY(0), alongY(grid_.stride(2)), local.z - z.cast<float>()) + grid_.spacing * (wanted - local).norm();
}

std::optional<std::vector<Box3f>> AnatomyProbe::changedBounds(const AnatomyShapes& rest) const {
    const auto numbers = [](const TubeRange& tube) { return std::tuple(tube.owner, tube.first, tube.size); };
    if (!std::ranges::equal(tubes_, rest.tubes, {}, numbers, numbers)) return std::nullopt;
    const auto isSame = [](const TubeSection& a, const TubeSection& b) {
        return a.centre == b.centre && a.tangent == b.tangent && a.wideAxis == b.wideAxis && a.radii == b.radii;
    };
    std::vector<int> muscles;
    for (const TubeRange& tube : tubes_)
        if (!std::ranges::equal(tube.of(restSections_), tube.of(rest.sections), isSame)) muscles.push_back(tube.owner);
    std::vector<Box3f> bounds;
    for (const TubeRange& tube : tubes_) {
        if (std::ranges::count(muscles, tube.owner) == 0) continue;
        bounds.push_back(tubeBounds(tube.of(restSections_)));
        bounds.push_back(tubeBounds(tube.of(rest.sections)));
    }
    return bounds;
}

AnatomyProbe::AnatomyProbe(std::span<const Vec3f> points, std::span<const Vec3f> normals, const AnatomyShapes& rest,
                           float reach, float sliding, const AnatomyProbe* before)
    : reach_(reach),
      restSections_(rest.sections.begin(), rest.sections.end()),
      tubes_(rest.tubes.begin(), rest.tubes.end()) {
    constexpr int kSlidingElements = 2;
    std::vector<ElementShape> shapes(rest.sections.size());
    for (int t = 0; t < count(rest.tubes); ++t) shapeElements(rest, t, shapes);
    std::vector<Box3f> bounds;
    for (const TubeRange& tube : rest.tubes) bounds.push_back(tubeBounds(tube.of(rest.sections)));
    const std::optional<std::vector<Box3f>> changed = before != nullptr ? before->changedBounds(rest) : std::nullopt;
    std::vector<std::vector<TubeElement>> elements(blocksFor(count(points)));
    std::vector<std::vector<int>> bones(elements.size());
#pragma omp parallel for schedule(dynamic, 16)
    for (int b = 0; b < count(elements); ++b) {
        const Ints own = min(pointsOf(b), count(points) - 1);
        const Vec3fs place = gather(points, own);
        const Vec3fs normal = gather(normals, own);
        const auto isNear = [&](const Box3f& box) {
            return any(squaredGap(place, place, Vec3fs::all(box.min()), Vec3fs::all(box.max())) < reach * reach);
        };
        if (changed && std::ranges::none_of(*changed, isNear)) {
            elements[b].assign(before->elements_[b].begin(), before->elements_[b].end());
            bones[b].assign(before->bones_[b].begin(), before->bones_[b].end());
            continue;
        }
        std::vector<std::pair<TubeElement, Floats>> hits;
        Floats nearest = reach;
        for (int t = 0; t < count(rest.tubes); ++t) {
            const TubeRange& tube = rest.tubes[t];
            if (!isNear(bounds[t])) continue;
            for (int e = 0; e + 1 < tube.size; ++e) {
                const TubeElement element{tube.first + e, tube.owner, e == 0, e + 2 == tube.size,
                                          isSheet(rest.tubes, t)};
                const ElementShape& shape = shapes[element.section];
                const FaceDistance hit =
                    any(shape.isBeside(element, place)) ? faceDistance(element, shape, place) : FaceDistance();
                hits.emplace_back(element, select((hit.outward.dot(normal) > 0) | (hit.distance < 0), hit.distance,
                                                  FaceDistance::kAway));
                nearest = min(nearest, hits.back().second);
            }
        }
        // A muscle slides along its length, so the elements next to a near one count too.
        std::vector<bool> isListed(hits.size(), false);
        for (int h = 0; h < count(hits); ++h) {
            if (!any(hits[h].second < min(nearest + sliding, reach))) continue;
            isListed[h] = true;
            for (int k = h; k > h - kSlidingElements && !hits[k].first.isFirst; --k) isListed[k - 1] = true;
            for (int k = h; k < h + kSlidingElements && !hits[k].first.isLast; ++k) isListed[k + 1] = true;
        }
        for (int h = 0; h < count(hits); ++h) {
            if (!isListed[h]) continue;
            TubeElement& element = elements[b].emplace_back(hits[h].first);
            element.isFirst = element.isFirst || !isListed[h - 1];
            element.isLast = element.isLast || !isListed[h + 1];
        }
        for (int bone = 0; bone < count(rest.bones); ++bone) {
            if (!isNear(rest.bones[bone].bounds())) continue;
            const Floats distance = rest.bones[bone].at(place);
            if (any((distance < min(nearest + 2 * sliding, reach)) &
                    (rest.bones[bone].at(place - normal * (reach / 10)) < distance)))
                bones[b].push_back(bone);
        }
    }
    elements_ = Ragged<TubeElement>(elements);
    bones_ = Ragged<int>(bones);
}

void AnatomyProbe::measure(std::span<const Vec3f> points, const AnatomyShapes& shapes,
                           AnatomyDistances& distances) const {
    constexpr float kCleftWidth = 0.2F;  // of the reach
    constexpr float kTieWidth = 0.05F;   // likewise
    distances.toMuscle.resize(points.size());
    distances.clefts.resize(points.size());
    distances.toBone.resize(points.size());
    distances.sections.resize(points.size());
    std::vector<std::pair<Mat3f, Vec3f>> toBones(shapes.bones.size(), {Mat3f::Identity(), Vec3f::Zero()});
    for (int b = 0; b < count(shapes.placements); ++b) {
        const Rigid back = shapes.placements[b].inverse();
        toBones[b] = {back.rotation.matrix().cast<float>(), back.translation.cast<float>()};
    }
    std::vector<ElementShape> posed(shapes.sections.size());
    const auto measureBlock = [&](int b, std::vector<const TubeElement*>& beside) {
        const Vec3fs place = gather(points, min(pointsOf(b), count(points) - 1));
        const FaceDistance none{reach_, Vec3fs::Zero()};
        std::array<FaceDistance, 3> ranks{none, none, none};  // each of another muscle
        const FaceDistance& nearest = ranks[0];
        const FaceDistance& third = ranks[2];
        FaceDistance own = none;
        Ints ownSection = -1;
        Ints section = -1;
        const auto keep = [](const Floats::Mask& mask, const FaceDistance& hit, FaceDistance& kept) {
            kept = {select(mask, hit.distance, kept.distance), select(mask, hit.outward, kept.outward)};
        };
        // Sorted out first, with no branch, since which of them the points lie beside cannot be foreseen.
        beside.resize(std::max(beside.size(), elements_[b].size()));
        int size = 0;
        for (const TubeElement& element : elements_[b]) {
            beside[size] = &element;
            size += static_cast<int>(any(posed[element.section].isBeside(element, place)));
        }
        for (int e = 0; e < size; ++e) {
            const TubeElement& element = *beside[e];
            const FaceDistance hit = faceDistance(element, posed[element.section], place);
            const Floats::Mask isNearer = hit.distance < own.distance;
            keep(isNearer, hit, own);
            ownSection = select(isNearer, select(hit.fraction > 0.5F, Ints(1), 0) + element.section, ownSection);
            if (e + 1 < size && beside[e + 1]->muscle == element.muscle) continue;
            section = select(own.distance < nearest.distance, ownSection, section);
            for (int k = 2; k >= 0; --k) {
                const Floats::Mask outranks = own.distance < ranks[k].distance;
                if (k < 2) keep(outranks, ranks[k], ranks[k + 1]);
                keep(outranks, own, ranks[k]);
            }
            own = none;
        }
        // Two distances part at the rate of their normals' difference, which is nil where one muscle lies on the other.
        const auto cleftTo = [&](const FaceDistance& other) {
            const Floats parting = (other.outward.normalized() - nearest.outward.normalized()).norm();
            const Floats aside = (other.distance - nearest.distance) / (kCleftWidth * reach_ * parting + 1e-9F);
            return smoothstep(0.35F, 0.9F, parting) / (1 + aside + 2 * square(aside)) *
                   smoothstep(reach_, reach_ / 2, other.distance);
        };
        // Where two others are about as near, both count, or the cleft would jump as they change places.
        const Floats tie = smoothstep(kTieWidth * reach_, 0.0F, third.distance - ranks[1].distance);
        const Floats cleft = mix(cleftTo(ranks[1]), cleftTo(third), tie * 0.5F);
        Floats toBone = reach_;
        for (const int bone : bones_[b]) {
            const Vec3fs local = Mat3fs::all(toBones[bone].first) * place + Vec3fs::all(toBones[bone].second);
            const Box3f& box = shapes.bones[bone].bounds();
            if (!any(squaredGap(local, local, Vec3fs::all(box.min()), Vec3fs::all(box.max())) <=
                     square(max(toBone, 0))))
                continue;
            toBone = min(toBone, shapes.bones[bone].at(local));
        }
        setBlock(distances.toMuscle, b, nearest.distance);
        setBlock(distances.clefts, b, cleft);
        setBlock(distances.toBone, b, toBone);
        setBlock(distances.sections, b, section);
    };
    constexpr int kRun = 24;  // blocks that a thread takes at once
#pragma omp parallel
    {
        parallelFor(count(shapes.tubes), [&](int t) { shapeElements(shapes, t, posed); });
        std::vector<const TubeElement*> beside;
        parallelForDynamic((elements_.size() + kRun - 1) / kRun, [&](int run) {
            for (int b = run * kRun; b < std::min((run + 1) * kRun, elements_.size()); ++b) measureBlock(b, beside);
        });
    }
}

}  // namespace sinew
