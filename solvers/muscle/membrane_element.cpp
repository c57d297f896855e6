#include "solvers/muscle/membrane_element.hpp"

namespace sinew {
namespace {

/// Below this squared area ratio the thickness term goes on as a straight line, so that a crushed triangle stays
/// finite.
constexpr double kLeastDeterminant = 0.2;

Doubles determinantOf(const Vec3s& c) { return c.x * c.y - square(c.z); }

}  // namespace

MembraneElement membraneElement(const Triangle& nodes, const Corners& rest, const Vec3s& fibre,
                                const Doubles& thickness) {
    const Vec3s normal = (rest[1] - rest[0]).cross(rest[2] - rest[0]);
    const Vec3s along = fibre.across(normal.normalized()).normalized();
    MembraneElement element;
    element.nodes = nodes;
    for (int k = 0; k < 3; ++k) {
        const Vec3s slope = normal.cross(rest[(k + 2) % 3] - rest[(k + 1) % 3]) / normal.squaredNorm();
        element.along[k] = slope.dot(along);
        element.athwart[k] = slope.dot(normal.normalized().cross(along));
    }
    element.volume = thickness * normal.norm() / 2;
    return element;
}

MembraneStress::MembraneStress(const MembraneElement& element, const Corners& corners)
    : element_(element), f_(element.deformationOf(corners)) {
    f_.along += element.shift.along;
    f_.athwart += element.shift.athwart;
    c_ = {f_.along.squaredNorm(), f_.athwart.squaredNorm(), f_.along.dot(f_.athwart)};
    const Doubles mu = element.shearModulus * element.volume;
    const Doubles thinning = mu / square(max(determinantOf(c_), kLeastDeterminant));
    const Doubles stretch = sqrt(c_.x) + 1e-12;
    const Doubles perStretch = 1 / stretch;
    const Doubles tautness = 1 / element.fibreRestStretch;
    const FibreLaw law(element.stiffening, stretch * tautness - 1);
    const Doubles modulus = element.fibreModulus * element.volume * tautness;
    const Doubles pull = modulus * law.stress * perStretch;
    stress_ = {mu - thinning * c_.y + pull, mu - thinning * c_.x, thinning * c_.z};
    leastStress_ = (stress_.x + stress_.y) / 2 - sqrt(square((stress_.x - stress_.y) / 2) + square(stress_.z));

    const Vec3s slope{c_.y, c_.x, -2 * c_.z};  // of det C
    moduli_ = Mat3s::outer(slope * (thinning / max(determinantOf(c_), 1e-6)), slope);
    moduli_.x.x += (modulus * law.slope * tautness - pull) * square(perStretch) / 4;
    moduli_.y.x -= thinning / 2;
    moduli_.z.z += thinning;
    moduli_ = moduli_.symmetric();
}

Doubles MembraneStress::energy() const {
    const Doubles held = max(determinantOf(c_), kLeastDeterminant);
    const Doubles fibre = FibreLaw::energy(element_.stiffening, sqrt(c_.x) / element_.fibreRestStretch - 1);
    return element_.volume * (element_.shearModulus / 2 * (c_.x + c_.y + (2 - determinantOf(c_) / held) / held - 3) +
                              element_.fibreModulus * fibre);
}

Vec3s MembraneStress::gradient(int corner) const {
    const Doubles& along = element_.along[corner];
    const Doubles& athwart = element_.athwart[corner];
    return f_.along * (stress_.x * along + stress_.z * athwart) +
           f_.athwart * (stress_.z * along + stress_.y * athwart);
}

Mat3s MembraneStress::stiffness(int row, int column) const {
    // A corner's move changes C by p times its part along F's first column, and q times that along the second.
    const Doubles& along = element_.along[column];
    const Doubles& athwart = element_.athwart[column];
    const Vec3s p = moduli_.x * (2 * along) + moduli_.z * athwart;
    const Vec3s q = moduli_.y * (2 * athwart) + moduli_.z * along;
    const Doubles& rowAlong = element_.along[row];
    const Doubles& rowAthwart = element_.athwart[row];
    const auto seen = [&](const Vec3s& v) {
        return f_.along * (2 * rowAlong * v.x + rowAthwart * v.z) +
               f_.athwart * (2 * rowAthwart * v.y + rowAlong * v.z);
    };
    Mat3s block = Mat3s::outer(seen(p), f_.along) + Mat3s::outer(seen(q), f_.athwart);
    const Doubles relief = min(leastStress_, 0);
    block.addToDiagonal(rowAlong * ((stress_.x - relief) * along + stress_.z * athwart) +
                        rowAthwart * (stress_.z * along + (stress_.y - relief) * athwart));
    return block;
}

}  // namespace sinew
