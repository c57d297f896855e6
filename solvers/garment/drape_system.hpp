/// A DrapeModel, laid out in lanes. Particles are dealt into slots so that those of a block lie close together.
#pragma once

#include "solvers/garment/drape_model.hpp"
#include "solvers/geometry/block_mesh.hpp"

namespace sinew {

using LaneSlots = std::array<unsigned, kBlock>;

/// As DrapeParticle. A spare slot is a held copy of the one before it.
struct ParticleBlock {
    Floats inverseMass = 0, reach = 0, tether = 0, thickness = 0, friction = 0;
    Floats hang = 0;  ///< how far it lies from its anchor at rest [m]
    Floats drag = 0, damping = 0, pull = 0, layer = 0;
    Ints anchor = 0;  ///< a particle
    Vec3fs rest = Vec3fs::Zero(), outward = Vec3fs::Zero();
    Vec3fs lift = Vec3fs::Zero();  ///< in the bind pose [m/s^2]
};

/// A vector for each slot, and one block more, that constraints can gather and move. Each fourth number is zero.
struct SlotField {
    explicit SlotField(int blocks) : values((blocks + 1) * kBlock, Vec4f::Zero()) {}

    [[nodiscard]] Vec3fs gather(const LaneSlots& slots) const {
        return gatherFours([&](int lane) { return values[slots[lane]].data(); }).xyz;
    }
    void add(const LaneSlots& slots, const Vec3fs& added) {
        addFours({added, 0}, [&, first = values.data()](int lane) { return first[slots[lane]].data(); });
    }
    [[nodiscard]] Vec3fs block(int b) const {
        return gatherFours([first = &values[b * kBlock]](int lane) { return first[lane].data(); }).xyz;
    }
    void setBlock(int b, const Vec3fs& vectors) {
        const Vec4fs pairs = transposed({vectors, 0});
        Vec4f* first = &values[b * kBlock];
        storeHalves(pairs.xyz.x, first[0], first[4]);
        storeHalves(pairs.xyz.y, first[1], first[5]);
        storeHalves(pairs.xyz.z, first[2], first[6]);
        storeHalves(pairs.w, first[3], first[7]);
    }
    static void storeHalves(const Floats& pair, Vec4f& low, Vec4f& high) {
        *reinterpret_cast<HalfOfFloats*>(low.data()) = __builtin_shufflevector(pair.raw, pair.raw, 0, 1, 2, 3);
        *reinterpret_cast<HalfOfFloats*>(high.data()) = __builtin_shufflevector(pair.raw, pair.raw, 4, 5, 6, 7);
    }

    std::vector<Vec4f> values;
};

/// Eight links that share no slot, and have the same limits. Spare lanes work on the slot past the last block.
struct LinkBatch {
    std::array<LaneSlots, 2> ends{};
    Floats squaredLength = 1;
    Floats rate = 0;   ///< its stiffness over its ends' reduced mass [1/s^2]
    Floats share = 0;  ///< of a correction, by which its first end moves
    float squeeze = 0, stretch = 0;
};

/// Lets a batch's links give way when they are squeezed.
struct Crease {
    Floats thrust;  ///< the most strain that a step takes away
    int batch;
};

/// The share of its error that a spring takes away in a step, from its rate times the square of that step. Its
/// neighbours undo half of it in the same sweep, and with this gain a chain bears its true load.
[[nodiscard]] SINEW_INLINE Floats gainOf(const Floats& firmness) { return min(firmness / (1 + 0.5F * firmness), 1); }

/// One point of the ring of each of a block's patches.
struct PatchColumn {
    LaneSlots slots{};
    Vec3fs weights = Vec3fs::Zero();
};

/// Eight bends of rods that share no slot.
struct RodBendBatch {
    std::array<LaneSlots, 3> slots{};
    Floats before = 0, after = 0;           ///< one over the lengths of its spans [1/m]
    std::array<Floats, 3> shares{0, 0, 0};  ///< by which each point moves to take away a radian of bend [m]
    Floats rate = 0;                        ///< as a link's
    Vec3fs rest = Vec3fs::Zero();           ///< its change of direction in the bind pose
};

struct DrapeSystem {
    explicit DrapeSystem(DrapeModel source);

    /// From a value for each particle.
    [[nodiscard]] std::vector<Vec3fs> inSlots(std::span<const Vec3f> values) const;
    void fromSlots(std::span<const Vec3fs> dealt, std::span<Vec3f> values) const;
    /// Moves the ends of each link in turn towards its length, as over `time` [s]. `creases` are in the batches' order.
    void sweepLinks(float time, std::span<const Crease> creases, SlotField& points) const;

    DrapeModel model;
    std::vector<int> slots;      ///< by particle
    std::vector<int> particles;  ///< by slot
    int clothBlocks = 0;         ///< the first blocks; the others are of rods
    std::vector<ParticleBlock> blocks;
    std::vector<LinkBatch> links;
    std::vector<RodBendBatch> rodBends;
    // By block of cloth:
    Ragged<PatchColumn> patches;
    std::vector<Vec3fs> restCurvatures;  ///< each of a patch's three sums, along its normal
    std::vector<Vec3fs> restNormals;
    TriangleFans fans;
    Ragged<int> neighbours;  ///< by slot of cloth

    float step = 0;     ///< the longest [s]
    int kickSteps = 1;  ///< forces are applied once in this many
};

}  // namespace sinew
