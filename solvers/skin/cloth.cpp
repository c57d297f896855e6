#include "solvers/skin/cloth.hpp"

namespace sinew {
namespace {

/// A spring's force over its stiffness and its present length, and the slope of that force against stretch.
struct SpringLaw {
    Floats pull;
    Floats slope;
};

SpringLaw springLaw(const Floats& stretch) {
    constexpr float kTaut = 1.3F;
    constexpr float kStiffening = 8;
    const Floats past = max(stretch - kTaut, 0);
    // A compressed spring is slack: skin wrinkles before it bears a load, and a mesh would buckle along its edges.
    return {(max(stretch - 1, 0) + kStiffening * past * past) / max(stretch, 1), 1 + 2 * kStiffening * past};
}

/// On a regular mesh a bulge is the Laplacian times area / 3.5. The cap keeps a fine mesh within the sweeps' reach.
Floats bendingWeight(const ClothMaterial& material, const Floats& area) {
    return min(12 * material.bendingStiffness / area, material.mostBending * material.normalAttachment * area);
}

/// A sweep's place in its round. The springs' linear model lags by a few sweeps, which the momentum of a longer round
/// would amplify until the cloth diverged.
struct SweepInRound {
    int number;
    int roundSize;

    SweepInRound(int sweep, int sweeps) {
        constexpr int kLongestRound = 12;
        const int rounds = (sweeps + kLongestRound - 1) / kLongestRound;
        const int longest = (sweeps + rounds - 1) / rounds;
        number = sweep % longest;
        roundSize = std::min(longest, sweeps - (sweep - number));
    }
};

/// Of the last move and of the descent: the recurrence for Chebyshev polynomials of the fourth kind (Lottes, 2023).
/// With it n sweeps move smooth errors as far as 2 n^2 / 3 plain ones would. A plain last sweep clears the rough ones.
Vec2f sweepWeights(int sweep, int sweeps) {
    const auto odd = static_cast<float>(2 * sweep + 1);
    return sweep + 1 == sweeps ? Vec2f(0, 1) : Vec2f(Vec2f(odd - 2, 4 * odd) / (odd + 2));
}

}  // namespace

Cloth makeCloth(const TriangleMesh& rest, int freeCount) {
    constexpr float kSmallestArea = 1e-10F;
    Cloth cloth{freeCount, {}, {}};
    const std::vector<float> areas = pointAreas(rest.points, rest.triangles);
    const Ragged<Ints> neighbours = rowsInBlocks(pointNeighbours(count(rest.points), rest.triangles));
    const PointField points(rest.points);
    std::vector<ClothSprings> row;
    for (int b = 0; b < neighbours.size(); ++b) {
        ClothBlock block{pointsOf(b) < freeCount, max(blockOf(areas, b), kSmallestArea), 0, Vec3fs::Zero()};
        row.clear();
        for (const Ints& other : neighbours[b]) {
            const Vec3fs edge = points.gather(other).xyz - points.block(b).xyz;
            row.push_back({other, edge.norm()});
            block.neighbours += select(other != pointsOf(b), Floats(1), 0);
            block.restBulge -= edge;
        }
        block.restBulge = block.restBulge / max(block.neighbours, 1);
        cloth.springs.push(row);
        cloth.blocks.push_back(block);
    }
    return cloth;
}

ClothState restOnAnchors(std::span<const ClothAnchor> anchors) {
    ClothState state(anchors.size());
    for (int b = 0; b < count(anchors); ++b) {
        state[b].anchor = anchors[b].position;
        state[b].rotation = anchors[b].rotation;
    }
    return state;
}

void ClothSolver::startRow(const Cloth& cloth, const ClothAnchor& anchor, const RateStencil& stencil, int block,
                           ClothPoints& points) {
    const ClothMaterial& material = anchor.material;
    const auto& [isFree, area, neighbours, restBulge] = cloth.blocks[block];
    const Floats mass = material.massPerArea * area;
    const Floats damping = 2 * material.dampingRatio * sqrt(material.tangentAttachment * material.massPerArea) * area;
    const auto rate = static_cast<float>(stencil.current);
    const Vec3fs anchorChange = anchor.position - points.anchor;
    const Vec3fs pull = anchor.load - points.anchorMotion.accelerationAfter(anchorChange, stencil);
    const Vec3fs load = material.jiggle.shareOf(pull.squaredNorm()) * pull;
    points.anchorMotion.advance(anchorChange, stencil);
    points.anchor = anchor.position;
    points.rotation = anchor.rotation;

    Row& row = rows_[block];
    // The sweeps start from where the point would coast to. Starting it at rest would add damping of either sign.
    row.offset = points.offset + points.motion.change;
    row.lastMove = Vec3fs::Zero();
    // Inertia and damping are linear in the new offset; these are their values where that is zero.
    const Vec3fs velocity = points.motion.velocityAfter(-points.offset, stencil);
    row.inertialForce = mass * (load - points.motion.accelerationAt(velocity, stencil)) - damping * velocity;
    row.normal = anchor.normal;
    const Floats slid = row.offset.across(row.normal).squaredNorm() / (square(material.slideLimit) + 1e-12F);
    const Floats tangentAttachment = material.tangentAttachment * (1 + 6 * min(slid * slid, 1));
    row.isotropicStiffness = (mass * rate + damping) * rate + tangentAttachment * area;
    row.normalStiffness = (material.normalAttachment - tangentAttachment) * area;
    row.slideLimit = material.slideLimit;
    row.borneShare = material.borneShare;
    row.hasWall = any(anchor.wall.depth > ClothContact().depth);

    // Held points at the rim lack some of their neighbours, so they carry no bending.
    const Floats each = 1 / max(neighbours, 1);
    const Floats bending = select(isFree, bendingWeight(material, area) * each, 0);
    row.bendingWeight = bending * each;
    row.constantBend = row.normal.dot(anchor.rotation * restBulge) * (1 - material.flattening) * neighbours;
    bases_.setBlock(block, anchor.position - anchor.detail, material.springStiffness / 2);
    offsets_.setBlock(block, row.offset);
    setBlock(heights_, block, row.normal.dot(row.offset));
    setBlock(neighbourBending_, block, bending);
}

void ClothSolver::lineariseSprings(const Cloth& cloth, int block, bool renewsStiffness) {
    constexpr float kFarthestStretch = 4;  // past it a spring stiffens no more; an edge of no length gets there at once
    Row& row = rows_[block];
    const auto [base, halfModulus] = bases_.block(block);
    Vec3fs force = row.inertialForce;
    Floats borne = 0;
    Floats* stiffness = springStiffnesses_.data() + cloth.springs.start(block);
    for (const ClothSprings& spring : cloth.springs[block]) {
        const auto [otherBase, otherHalfModulus] = bases_.gather(spring.other);
        const Vec3fs baseEdge = otherBase - base;
        const Vec3fs edge = baseEdge + (offsets_.gather(spring.other).xyz - row.offset);
        const SpringLaw law = springLaw(min((edge.norm() + 1e-9F) / (spring.restLength + 1e-9F), kFarthestStretch));
        const Floats modulus = halfModulus + otherHalfModulus;
        if (renewsStiffness) {
            *stiffness = select(spring.other != pointsOf(block), law.slope * modulus, 0);
            row.constantBend += row.normal.dot(baseEdge);
            // Sliding shortens a spring, and the ground falls away from it by the square of its length.
            const Floats length = min(edge.norm(), baseEdge.norm()) + 1e-9F;
            const Floats pull = springLaw(min(length / (spring.restLength + 1e-9F), kFarthestStretch)).pull;
            borne += min(pull * modulus, *stiffness) * row.borneShare * row.normal.dot(baseEdge) *
                     square(length / (baseEdge.norm() + 1e-9F));
        }
        // A pull past the stiffness would outrun the sweeps' bound.
        force += min(law.pull * modulus - *stiffness, 0) * edge + *stiffness * baseEdge;
        ++stiffness;
    }
    row.inertialForce -= borne * row.normal;
    row.constantForce = force - borne * row.normal;
}

void ClothSolver::boundRow(const Cloth& cloth, const ClothAnchor& anchor, int block) {
    constexpr float kDepthMargin = 0.002F;  // [m]; how much deeper a contact may get within the step
    Row& row = rows_[block];
    // Gershgorin's bound on the springs and the bending makes every sweep a descent.
    Floats bending = cloth.blocks[block].neighbours * blockOf(neighbourBending_, block);
    Floats stretching = 0;
    const Floats* stiffness = springStiffnesses_.data() + cloth.springs.start(block);
    for (const ClothSprings& spring : cloth.springs[block]) {
        stretching += *stiffness++;
        bending += select(spring.other != pointsOf(block), gather(neighbourBending_, spring.other), 0);
    }
    Mat3fs bound = Mat3fs::outer((max(row.normalStiffness, 0) + 2 * bending) * row.normal, row.normal);
    bound.addToDiagonal(row.isotropicStiffness + 2 * stretching);
    const ClothContact& contact = anchor.contact;
    const Floats depth = contact.depth + max(-contact.normal.dot(row.offset), 0) + kDepthMargin;
    const Floats firmness = select(depth > 0, contact.stiffness * cloth.blocks[block].area, 0);
    bound += Mat3fs::outer(1.5F * firmness * sqrt(max(depth, 0)) * contact.normal, contact.normal);
    row.contact = {contact.normal, contact.depth, firmness};
    row.hasContact = any(firmness > 0);
    const Floats scale = 1 / bound.x.x;  // keeps the determinant within a float's range
    const Mat3fs inverse = (bound * scale).symmetricInverse() * scale;
    row.inverseDiagonal = inverse.diagonal();
    row.inverseRest = inverse.aboveDiagonal();
}

void ClothSolver::pull(const Cloth& cloth, int block) {
    Row& row = rows_[block];
    const Vec3fs own = row.offset;
    Vec3fs force = row.constantForce;
    const Floats height = blockOf(heights_, block);
    Floats bend = row.constantBend;
    const Floats* stiffness = springStiffnesses_.data() + cloth.springs.start(block);
    for (const ClothSprings& spring : cloth.springs[block]) {
        force += *stiffness++ * (offsets_.gather(spring.other).xyz - own);
        bend += gather(heights_, spring.other) - height;
    }
    bend *= row.bendingWeight;
    row.force = force + row.normal * (bend * static_cast<float>(cloth.springs[block].size()));
    setBlock(bendingForces_, block, bend);
}

void ClothSolver::descend(const Cloth& cloth, const ClothAnchor& anchor, const Vec2f& weights, int block) {
    Row& row = rows_[block];
    Floats bend = 0;
    for (const ClothSprings& spring : cloth.springs[block]) bend += gather(bendingForces_, spring.other);
    Vec3fs force = row.force - bend * row.normal;
    Vec3fs offset = row.offset;
    force -= row.isotropicStiffness * offset + row.normalStiffness * row.normal.dot(offset) * row.normal;
    if (const ClothContact& contact = row.contact; row.hasContact) {
        const Floats depth = max(contact.depth - contact.normal.dot(offset), 0);
        force += contact.stiffness * depth * sqrt(depth) * contact.normal;
    }
    const Vec3fs descent = Mat3fs::symmetric(row.inverseDiagonal, row.inverseRest) * force;
    offset += weights[0] * row.lastMove + weights[1] * descent;
    if (any(offset.squaredNorm() > square(row.slideLimit))) {
        const Vec3fs slide = offset.across(row.normal);
        offset -= slide * max(1 - row.slideLimit / (slide.norm() + 1e-12F), 0);
    }
    if (row.hasWall) offset += max(anchor.wall.depth - anchor.wall.normal.dot(offset), 0) * anchor.wall.normal;
    offset = select(cloth.blocks[block].isFree, offset, Vec3fs::Zero());
    row.lastMove = offset - row.offset;
    row.offset = offset;
    offsets_.setBlock(block, offset);
    setBlock(heights_, block, row.normal.dot(offset));
}

void ClothSolver::step(const Cloth& cloth, std::span<const ClothAnchor> anchors, const RateStencil& stencil, int sweeps,
                       ClothState& state) {
    constexpr int kSweepsPerLinearisation = 4;
    const int blocks = count(cloth.blocks);
    rows_.resize(blocks);
    for (std::vector<float>* values : {&neighbourBending_, &heights_, &bendingForces_})
        values->resize(static_cast<std::size_t>(blocks) * kBlock);
    springStiffnesses_.resize(cloth.springs.items().size());
    for (PointField* field : {&bases_, &offsets_}) field->resize(blocks);
#pragma omp parallel
    {
        parallelFor(blocks, [&](int b) { startRow(cloth, anchors[b], stencil, b, state[b]); });
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            const SweepInRound place(sweep, sweeps);
            parallelFor(blocks, [&](int b) {
                if (place.number % kSweepsPerLinearisation == 0) lineariseSprings(cloth, b, sweep == 0);
                if (sweep == 0) boundRow(cloth, anchors[b], b);
                pull(cloth, b);
            });
            const Vec2f weights = sweepWeights(place.number, place.roundSize);
            const bool isLast = sweep + 1 == sweeps;
            const auto finish = [&](int b) {
                descend(cloth, anchors[b], weights, b);
                if (!isLast) return;
                state[b].motion.advance(rows_[b].offset - state[b].offset, stencil);
                state[b].offset = rows_[b].offset;
            };
            parallelFor(blocks, finish, !isLast);
        }
    }
}

}  // namespace sinew
