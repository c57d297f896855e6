#pragma once

#include "solvers/math.hpp"

namespace sinew {

enum class VolumeMethod { ScaleSections, Inflate };

struct MuscleMaterial {
    double youngsModulus;    ///< of the belly along its fibres [Pa]
    double crossFibreRatio;  ///< stiffness across the fibres over that along them
    double tendonRatio;      ///< a tendon's modulus over the belly's
    double stiffening;       ///< of the belly's exponential law; 0 is Hooke's law
    double tendonStiffening;
    double dampingRatio;  ///< of the lowest jiggle
    double tone;          ///< resting strain of the belly
    double contraction;   ///< the rest strain that full activation takes off the belly
    double bulge;         ///< how strongly activation rounds the belly and gathers it to the middle
    double volumeGain;    ///< 1 keeps volume, 0 keeps the sections, more exaggerates
    VolumeMethod volumeMethod;
};

inline constexpr double kMuscleDensity = 1060;  ///< [kg/m^3]

/// Fascia ties flesh to its path with a stiffness per volume of E over this length squared [m]. At 60 kPa that alone
/// gives a jiggle of 5 Hz.
inline constexpr double kFasciaLength = 0.24;

/// A muscle is twice as stiff at full activation.
[[nodiscard]] inline double activeModulus(const MuscleMaterial& material, double activation) {
    return material.youngsModulus * (1 + activation);
}

}  // namespace sinew
