#include "engine/rigging/skin/creases.hpp"

namespace sinew {
namespace {

constexpr int kBulgePasses = 4;
constexpr int kEveningPasses = 12;

/// Over each point and its neighbours.
Vec4fs sumAround(const Cloth& cloth, const PointField& field, int block) {
    const Vec4fs own = field.block(block);
    const Floats once = 1 + cloth.blocks[block].neighbours - static_cast<float>(cloth.springs[block].size());
    Vec4fs sum{own.xyz * once, own.w * once};  // spare springs lead back to it
    for (const ClothSprings& spring : cloth.springs[block]) {
        const Vec4fs other = field.gather(spring.other);
        sum = {sum.xyz + other.xyz, sum.w + other.w};
    }
    return sum;
}

/// What each point hands to itself and to each neighbour.
Vec3fs sharedOut(const ClothBlock& block, const Vec3fs& presses) {
    return presses * select(block.isFree, 1 / (1 + block.neighbours), 0);
}

Floats leastStretch(const Cloth& cloth, const PointField& points, int block) {
    const Vec3fs own = points.block(block).xyz;
    Floats least = 1;
    for (const ClothSprings& spring : cloth.springs[block]) {
        const Floats squared =
            ((points.gather(spring.other).xyz - own).squaredNorm() + 1e-12F) / (square(spring.restLength) + 1e-12F);
        least = min(least, select(cloth.leadToFree(block, spring), squared, 1));
    }
    return sqrt(least);
}

void setFree(const Cloth& cloth, int block, const Vec3fs& points, PointField& field) {
    const Floats::Mask& isFree = cloth.blocks[block].isFree;
    field.setBlock(block, select(isFree, points, Vec3fs::Zero()), select(isFree, Floats(1), 0));
}

}  // namespace

Creases::Creases(const Figure& figure, const SkinRig& rig)
    : size(static_cast<float>(figure.size)), list(findCreases(figure, rig)) {
    std::vector<std::vector<Members>> ofBlocks(rig.blocks.size());
    for (int c = 0; c < count(list); ++c) {
        std::vector<Members> row;
        for (const auto& [point, side, gap] : list[c].members) {
            if (row.empty() || row.back().block != point / kBlock) row.push_back({c, point / kBlock});
            row.back().side.set(point % kBlock, side);
            row.back().gap.set(point % kBlock, gap);
        }
        byCrease.push(row);
        for (const Members& members : row) ofBlocks[members.block].push_back(members);
    }
    byBlock = Ragged<Members>(ofBlocks);
}

void CreaseSolver::Parting::place(const Crease& crease, std::span<const Rigid> pose, const Vec3& from) {
    const Rigid& below = pose[crease.below];
    const Rigid& above = pose[crease.above];
    const Vec3 swing =
        toRotationVector(rotationBetween(crease.axis, below.rotation.conjugate() * above.rotation * crease.axis));
    strength = static_cast<float>(
        crease.joinsSiblings
            ? smoothstep(90 * kDegree, 50 * kDegree, swing.norm())
            : smoothstep(175 * kDegree, 140 * kDegree, swing.norm()) *
                  (crease.hinge.isZero() ? 1 : smoothstep(crease.onset, crease.onset + 0.3, swing.dot(crease.hinge))));
    axes = (below.rotation * fromRotationVector(swing / 2) * crease.frame.rotation).matrix().cast<float>();
    origin = ((below * crease.frame.translation + above * crease.frame.translation) / 2 - from).cast<float>();
}

/// The sheet's tangent plane, as the members meet it at an offset from `point`.
ClothContact CreaseSolver::Parting::wall(const Creases::Members& members, const Vec3fs& point) const {
    const Vec3fs at = local(point);
    const PartingSheet::Sample sample = sheet.at(at.x, at.y);
    const Floats::Mask exists = sample.exists & (members.side != 0);
    if (!any(exists)) return {};
    const Vec3fs normal = Vec3fs{-sample.slopeX, -sample.slopeY, 1}.normalized();
    return select(
        exists,
        {members.side * (Mat3fs::all(axes) * normal), (members.gap + members.side * (sample.height - at.z)) * normal.z},
        ClothContact());
}

void CreaseSolver::resize(const Creases& creases) {
    partings_.resize(creases.list.size());
    evenings_.resize(creases.byBlock.size());
    for (PointField& field : points_) field.resize(count(evenings_));
    for (PointField& field : presses_) field.resize(count(evenings_));
}

/// The deepest, as seen from `point`. A weak crease's wall stands back, by as much as it has left overlapping and more.
ClothContact CreaseSolver::wallAt(const Creases& creases, int block, const Vec3fs& point, const Vec3fs& offset) const {
    ClothContact deepest;
    for (const Creases::Members& members : creases.byBlock[block]) {
        const Parting& parting = partings_[members.crease];
        if (parting.strength == 0) continue;
        ClothContact wall = parting.wall(members, point + offset);
        const Floats::Mask exists = wall.depth > ClothContact().depth;
        wall.depth += wall.normal.dot(offset);
        wall.depth -= (1 - parting.strength) * (max(wall.depth, 0) + 0.02F * creases.size);
        deepest = select(exists & (wall.depth > deepest.depth), wall, deepest);
    }
    return deepest;
}

void CreaseSolver::pushApart(const Creases& creases, const Cloth& cloth, int block, Pressing& pressing) {
    Vec3fs press = Vec3fs::Zero();
    Floats& length = evenings_[block].pressed = 0;
    for (const Creases::Members& members : creases.byBlock[block]) {
        const Parting& parting = partings_[members.crease];
        if (parting.strength == 0) continue;
        const Vec3fs at = parting.local(pressing.points + press);
        const PartingSheet::Sample sample = parting.sheet.at(at.x, at.y);
        const Floats depth =
            select(sample.exists, parting.strength * max(members.gap + members.side * (sample.height - at.z), 0), 0);
        press += depth * members.side * Vec3fs::all(parting.axes.col(2));
        length += depth;
    }
    pressing.points += press;
    setFree(cloth, block, pressing.points, points_[0]);
    presses_[0].setBlock(block, sharedOut(cloth.blocks[block], press));
}

/// Flesh that is pressed in escapes sideways: the presses have spread to the points around, which move out along their
/// normals, square to the press.
void CreaseSolver::bulge(const Creases& creases, const Cloth& cloth, const SkinnedSurface& skinned, int block,
                         Pressing& pressing) {
    constexpr float kGain = 0.3F;
    // It cancels at the root, where the two sides' presses meet.
    const Vec3fs press = sumAround(cloth, presses_[(kBulgePasses - 1) % 2], block).xyz;
    if (any(press.squaredNorm() > 0)) {
        const Vec3fs normal = skinned.normals.block(block).xyz;
        pressing.points += kGain * (press.norm() * normal - press.normalized() * press.dot(normal));
    }
    for (PointField& field : points_) setFree(cloth, block, pressing.points, field);
    Evening& evening = evenings_[block];
    evening.isCrushed = any(pressing.crushed > 0);
    if (!evening.isCrushed) return;
    pressing.wall = wallAt(creases, block, pressing.points, Vec3fs::Zero());
    evening.start = pressing.points;
    evening.pressed = smoothstep(0, 0.01F * creases.size, evening.pressed) *
                      smoothstep(-0.02F * creases.size, 0, pressing.wall.depth);
}

/// Draws each crushed point towards the mean of its neighbours, which undoes pleats. A pressed one stays on its wall.
void CreaseSolver::evenOut(const Cloth& cloth, int pass, int block, Pressing& pressing) {
    const Evening& evening = evenings_[block];
    if (!evening.isCrushed) return;
    const Vec4fs sum = sumAround(cloth, points_[pass % 2], block);
    Vec3fs next = mix(pressing.points, sum.xyz / max(sum.w, 1), pressing.crushed);
    const Floats depth = pressing.wall.depth - pressing.wall.normal.dot(next - evening.start);
    next += select(depth > 0, 1, evening.pressed) * depth * pressing.wall.normal;
    pressing.points = select(pressing.crushed > 0, next, pressing.points);
    setFree(cloth, block, pressing.points, points_[1 - pass % 2]);
}

void CreaseSolver::press(const Creases& creases, const Cloth& cloth, std::span<const Rigid> pose, const Vec3& origin,
                         const SkinnedSurface& skinned, std::span<Pressing> blocks) {
    parallelForDynamic(count(partings_), [&](int c) {
        Parting& parting = partings_[c];
        parting.place(creases.list[c], pose, origin);
        if (parting.strength == 0) return;
        parting.points.clear();
        for (const auto& [crease, block, side, gap] : creases.byCrease[c])
            parting.points.push_back(
                {parting.local(blocks[block].points) - Vec3fs{0, 0, side * gap}, side, cloth.blocks[block].area});
        parting.sheet.fit(parting.points, 0.04F * creases.size);
    });
    parallelFor(count(blocks), [&](int b) { pushApart(creases, cloth, b, blocks[b]); });
    for (int pass = 0; pass + 1 < kBulgePasses; ++pass) {
        parallelFor(count(blocks), [&](int b) {
            presses_[1 - pass % 2].setBlock(b, sharedOut(cloth.blocks[b], sumAround(cloth, presses_[pass % 2], b).xyz));
            if (pass > 0) return;
            // Points that were pushed far, or that the skinning crushed or sheared, have overtaken their neighbours.
            const Floats crushed = max(max(smoothstep(0, 0.025F * creases.size, evenings_[b].pressed),
                                           smoothstep(0.6F, 0.1F, skinned.normals.block(b).w)),
                                       smoothstep(0.7F, 0.3F, leastStretch(cloth, points_[0], b)));
            blocks[b].crushed = select(cloth.blocks[b].isFree, crushed, 0);
        });
    }
    parallelFor(count(blocks), [&](int b) { bulge(creases, cloth, skinned, b, blocks[b]); });
    for (int pass = 0; pass < kEveningPasses; ++pass) {
        const bool isLast = pass + 1 == kEveningPasses;
        const auto finish = [&](int b) {
            evenOut(cloth, pass, b, blocks[b]);
            if (isLast) blocks[b].wall = wallAt(creases, b, blocks[b].points, blocks[b].offsets);
        };
        parallelFor(count(blocks), finish, !isLast);
    }
}

}  // namespace sinew
