/// An FBX animation curve. Autodesk publishes no specification; what its flags and automatic tangents mean is as the
/// ufbx project found it.
#pragma once

#include "engine/formats/fbx/fbx_scene.hpp"

namespace sinew {

class FbxCurve {
public:
    FbxCurve(FbxScene& scene, const FbxObject& curve);

    /// It must have a key.
    [[nodiscard]] double at(double time) const;
    [[nodiscard]] bool varies() const;

    std::vector<double> times;  ///< [s]

private:
    /// One end of a Bezier segment.
    struct Tangent {
        float slope = 0;          ///< per second
        float weight = 1.0F / 3;  ///< its handle's share of the segment's duration
    };
    struct Key {
        float value = 0;
        std::uint32_t flags = 0;  ///< of the segment that it starts
        Tangent in = {};
        Tangent out = {};
    };
    /// What it does before its first key, or after its last.
    struct Beyond {
        char type;
        double repeats;
    };

    void setTangents(int key, std::span<const std::uint32_t> data);
    [[nodiscard]] double chordSlope(int from, int to) const;
    [[nodiscard]] float automaticSlope(int key, double bias) const;
    [[nodiscard]] double within(double time) const;

    std::vector<Key> keys_;
    std::array<Beyond, 2> beyond_{};
};

}  // namespace sinew
