#pragma once

#include "solvers/simd/lanes.hpp"

namespace sinew {

struct MuscleMaterial {
    Doubles youngsModulus = 0;    ///< of the belly along its fibres [Pa]
    Doubles crossFibreRatio = 0;  ///< stiffness across the fibres over that along them
    Doubles tendonRatio = 0;      ///< a tendon's modulus over the belly's
    Doubles stiffening = 0;       ///< of the belly's exponential law; 0 is Hooke's law
    Doubles tendonStiffening = 0;
    Doubles dampingRatio = 0;    ///< of the lowest jiggle
    Doubles tone = 0;            ///< resting strain of the belly
    Doubles contraction = 0;     ///< the rest strain that full activation takes off the belly
    Doubles bulge = 0;           ///< how strongly activation rounds the belly and gathers it to the middle
    Doubles volumeGain = 0;      ///< 1 keeps volume, 0 keeps the sections, more exaggerates
    Doubles::Mask inflates = 0;  ///< it keeps its volume by an even swelling, and not by scaling each section
};

inline constexpr double kMuscleDensity = 1060;  ///< [kg/m^3]

/// Fascia ties flesh to its path with a stiffness per volume of E over this length squared [m]. At 60 kPa that alone
/// gives a jiggle of 5 Hz.
inline constexpr double kFasciaLength = 0.24;

/// A muscle is twice as stiff at full activation.
[[nodiscard]] inline Doubles activeModulus(const MuscleMaterial& material, const Doubles& activation) {
    return material.youngsModulus * (1 + activation);
}

/// How far a belly has taken its firm shape. By ultrasound, most of that change comes within the first 30% of effort
/// (Hodges, Pengel, Herbert and Gandevia, Muscle & Nerve 27, 2003).
template <class Scalar>
[[nodiscard]] Scalar firmnessAt(const Scalar& activation) {
    constexpr float kKnee = 0.15F;  // which gives three quarters there
    return activation * (1 + kKnee) / (activation + kKnee);
}

}  // namespace sinew
