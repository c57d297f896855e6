#include "solvers/cloth.hpp"

namespace sinew {
namespace {

Vec3f bulge(std::span<const ClothSpring> springs, std::span<const Vec3f> points, int i) {
    Vec3f sum = Vec3f::Zero();
    for (const ClothSpring& spring : springs) sum += points[i] - points[spring.other];
    return sum / static_cast<float>(std::max(count(springs), 1));
}

/// On a regular mesh a bulge is the Laplacian times area / 3.5. The cap keeps a fine mesh within the sweeps' reach.
float bendingWeight(const ClothMaterial& material, float area) {
    constexpr float kLargestOverHold = 12;
    return std::min(12 * material.bendingStiffness / area, kLargestOverHold * material.normalHold * area);
}

}  // namespace

struct ClothSolver::Problem {
    const Cloth& cloth;
    const ClothMaterial& material;
    std::span<const ClothAnchor> anchors;
    const RateStencil& stencil;
};

Cloth makeCloth(const TriangleMesh& rest, int freeCount) {
    constexpr float kSmallestArea = 1e-10F;
    Cloth cloth{freeCount, {}, pointAreas(rest.points, rest.triangles), {}};
    const Ragged<int> neighbours = pointNeighbours(count(rest.points), rest.triangles);
    std::vector<ClothSpring> row;
    for (int i = 0; i < neighbours.size(); ++i) {
        row.clear();
        for (const int other : neighbours[i]) row.push_back({other, (rest.points[other] - rest.points[i]).norm()});
        cloth.springs.push(row);
        cloth.restBulges.push_back(bulge(row, rest.points, i));
        cloth.areas[i] = std::max(cloth.areas[i], kSmallestArea);
    }
    return cloth;
}

ClothState restOnAnchors(const Cloth& cloth, std::span<const ClothAnchor> anchors) {
    ClothState state(cloth.freeCount);
    for (int i = 0; i < cloth.freeCount; ++i) {
        state[i].anchor = anchors[i].position;
        state[i].rotation = anchors[i].rotation;
    }
    return state;
}

void ClothSolver::prepareRow(const Problem& problem, const ClothPoint& point, int i) {
    constexpr float kDepthMargin = 0.002F;  // [m]; how much deeper a contact may get within the step
    const auto& [cloth, material, anchors, stencil] = problem;
    const ClothAnchor& anchor = anchors[i];
    const float area = cloth.areas[i];
    const float mass = material.massPerArea * area;
    const float damping = 2 * material.dampingRatio * std::sqrt(material.tangentHold * material.massPerArea) * area;
    const auto rate = static_cast<float>(stencil.current);

    // Inertia and damping are linear in the offset; these are their values at offset zero.
    const Vec3f anchorChange = anchor.position - point.anchor;
    const Vec3f velocity = point.motion.velocityAfter(anchorChange - point.offset, stencil);
    Row& row = rows_[i];
    row.constantForce = mass * (anchor.load - point.motion.accelerationAt(velocity, stencil)) -
                        damping * (velocity - point.anchorMotion.velocityAfter(anchorChange, stencil));
    row.isotropicStiffness = (mass * rate + damping) * rate + material.tangentHold * area;
    row.normalStiffness = (material.normalHold - material.tangentHold) * area;
    row.hertzStiffness = material.hertzStiffness * area;

    // Gershgorin's bound on the springs and the bending makes every sweep a descent.
    float coupling = 2 * bendingWeights_[i];
    for (const ClothSpring& spring : cloth.springs[i])
        coupling += 2 * (material.springStiffness +
                         bendingWeights_[spring.other] / static_cast<float>(count(cloth.springs[spring.other])));
    Mat3f bound = (row.isotropicStiffness + coupling) * Mat3f::Identity() +
                  row.normalStiffness * anchor.normal * anchor.normal.transpose();
    for (const ClothContact& contact : anchor.contacts) {
        const float depth = std::max(contact.depth, contact.depth - contact.normal.dot(offsets_[i])) + kDepthMargin;
        if (depth > 0)
            bound += 1.5F * row.hertzStiffness * std::sqrt(depth) * contact.normal * contact.normal.transpose();
    }
    const float scale = 1 / bound(0, 0);  // keeps the determinant within a float's range
    row.inverseBound = (scale * bound).inverse() * scale;
}

Vec3f ClothSolver::bendingForce(const Cloth& cloth, std::span<const Vec3f> trial, int i) const {
    const auto springs = cloth.springs[i];
    return (targetBulges_[i] - bulge(springs, trial, i)) *
           (bendingWeights_[i] / static_cast<float>(std::max(count(springs), 1)));
}

Vec3f ClothSolver::descend(const Problem& problem, std::span<const Vec3f> trial, int i) const {
    const ClothAnchor& anchor = problem.anchors[i];
    const Row& row = rows_[i];
    Vec3f offset = trial[i] - bases_[i];
    Vec3f force = row.constantForce - row.isotropicStiffness * offset -
                  row.normalStiffness * anchor.normal.dot(offset) * anchor.normal;
    for (const ClothSpring& spring : problem.cloth.springs[i]) {
        const Vec3f edge = trial[spring.other] - trial[i];
        // A compressed spring pushes with at most a third of its stiffness, or creases would crumple.
        const float strain = 1 - spring.restLength / (edge.norm() + 1e-12F);
        const float tension = strain > 0 ? strain : strain / (1 - 3 * strain);
        force += problem.material.springStiffness * tension * edge + bendingForces_[i] - bendingForces_[spring.other];
    }
    for (const ClothContact& contact : anchor.contacts) {
        const float depth = contact.depth - contact.normal.dot(offset);
        if (depth > 0) force += row.hertzStiffness * depth * std::sqrt(depth) * contact.normal;
    }
    offset += row.inverseBound * force;
    const Vec3f slide = offset - anchor.normal.dot(offset) * anchor.normal;
    const float limit = problem.material.slideLimit;
    if (slide.squaredNorm() > limit * limit) offset -= slide * (1 - limit / slide.norm());
    return offset;
}

void ClothSolver::step(const Cloth& cloth, const ClothMaterial& material, std::span<const ClothAnchor> anchors,
                       const RateStencil& stencil, int sweeps, ClothState& state) {
    const Problem problem{cloth, material, anchors, stencil};
    const int pointCount = count(anchors);
    const int freeCount = cloth.freeCount;
    rows_.resize(freeCount);
    bendingWeights_.resize(pointCount);
    for (auto* field : {&bases_, &targetBulges_, &bendingForces_, &offsets_}) field->resize(pointCount);
    for (auto& trial : trials_) trial.resize(pointCount);
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < pointCount; ++i) {
            const bool isFree = i < freeCount;
            // Held points at the rim lack some of their neighbours, so they carry no bending.
            bendingWeights_[i] = isFree ? bendingWeight(material, cloth.areas[i]) : 0.0F;
            bendingForces_[i].setZero();
            bases_[i] = anchors[i].position - anchors[i].detail;
            targetBulges_[i] = anchors[i].rotation * cloth.restBulges[i];
            offsets_[i] =
                isFree ? Vec3f(anchors[i].rotation * (state[i].rotation.conjugate() * state[i].offset)) : Vec3f::Zero();
            trials_[0][i] = trials_[1][i] = bases_[i] + offsets_[i];
        }
#pragma omp for
        for (int i = 0; i < freeCount; ++i) prepareRow(problem, state[i], i);
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            const float momentum =
                std::min(static_cast<float>(sweep) / static_cast<float>(sweep + 3), 0.7F);  // Nesterov
            const std::vector<Vec3f>& trial = trials_[sweep % 2];
            std::vector<Vec3f>& nextTrial = trials_[1 - sweep % 2];
#pragma omp for
            for (int i = 0; i < freeCount; ++i) bendingForces_[i] = bendingForce(cloth, trial, i);
#pragma omp for
            for (int i = 0; i < freeCount; ++i) {
                const Vec3f offset = descend(problem, trial, i);
                nextTrial[i] = bases_[i] + offset + momentum * (offset - offsets_[i]);
                offsets_[i] = offset;
            }
        }
#pragma omp for
        for (int i = 0; i < freeCount; ++i) {
            ClothPoint& point = state[i];
            const Vec3f anchorChange = anchors[i].position - point.anchor;
            point.motion.advance(anchorChange + offsets_[i] - point.offset, stencil);
            point.anchorMotion.advance(anchorChange, stencil);
            point.offset = offsets_[i];
            point.anchor = anchors[i].position;
            point.rotation = anchors[i].rotation;
        }
    }
}

}  // namespace sinew
