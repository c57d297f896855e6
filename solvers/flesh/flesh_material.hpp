#pragma once

#include <vector>

namespace sinew {

inline constexpr float kFleshDensity = 1000;  ///< [kg/m^3]

struct FleshNode {
    float mass = 0;  ///< [kg]
    // Attachments to the guide [N/m].
    float boneStiffness = 0;  ///< linear
    float jointStiffness =
        0;  ///< its force levels off past FleshMaterial::jointSlack, so that a fold can squeeze it aside
    float tissueStiffness = 0;  ///< linear, and firmed by firing
    float drag = 0;             ///< on the velocity relative to the guide [1/s]
};

struct FleshCell {
    float volume = 0;        ///< [m^3]
    float shearModulus = 0;  ///< [Pa]
    /// From 0 to 1: how far the guide is the rest shape. Flesh slides around a joint, which a lattice cannot, so
    /// without this a knee would bend as a hose does.
    float jointShare = 0;
    float keptShare = 0;    ///< of its volume, that it keeps at rest however the guide crushes it
    float muscleShare = 0;  ///< from 0 in fat to 1: how far it swells with the bulge
    int region = 0;         ///< what a fold takes from a region's volume is made up within it
};

struct FleshMaterial {
    std::vector<FleshNode> nodes;
    std::vector<FleshCell> cells;
    int regionCount = 1;
    float bulkStiffness = 300e3;  ///< lambda [Pa]; any higher needs shorter steps
    float viscosity = 14;         ///< [Pa s]
    float stiffening = 1;         ///< of the shear modulus, for each unit that I1 exceeds 3
    float jointSlack = 0.01F;     ///< [m]
};

}  // namespace sinew
