#include "solvers/tube_press.hpp"

namespace sinew {
namespace {

double strandsVolume(int rows, std::span<const TubeSection> sections) {
    double volume = 0;
    for (int first = 0; first < count(sections); first += rows) volume += tubeVolume(sections.subspan(first, rows));
    return volume;
}

}  // namespace

Yield relaxYield(const Yield& yield, const TubeSection& section, std::span<const SectionContact> contacts) {
    constexpr float kShare = 0.7F;       // of a depth; the other tube takes as much
    constexpr float kFarthest = 0.025F;  // [m]
    Yield further = Yield::Zero();
    const Vec3f narrowAxis = section.narrowAxis();
    for (const SectionContact& contact : contacts) {
        const Vec2f along(section.wideAxis.dot(contact.normal), narrowAxis.dot(contact.normal));
        further = further.cwiseMax(Yield(along.x(), along.y(), -along.x(), -along.y()) *
                                   std::max(kShare * contact.depth, 0.0F));
    }
    return (yield + further).cwiseMin(kFarthest);
}

void spreadYields(int rows, std::span<Yield> yields) {
    constexpr float kRamp = 0.45F;
    for (int first = 0; first < count(yields); first += rows) {
        for (int s = first + 1; s < first + rows; ++s) yields[s] = yields[s].cwiseMax(kRamp * yields[s - 1]);
        for (int s = first + rows - 2; s >= first; --s) yields[s] = yields[s].cwiseMax(kRamp * yields[s + 1]);
    }
}

Vec3f netYield(const Yield& yield, const TubeSection& section) {
    return (yield[0] - yield[2]) * section.wideAxis + (yield[1] - yield[3]) * section.narrowAxis();
}

void pressTubes(int rows, std::span<const Yield> yields, std::span<TubeSection> sections) {
    constexpr float kFlattest = 0.5F;  // the most of a half-width that may go
    const bool isSheet = count(sections) > rows;
    const double volume = strandsVolume(rows, sections);
    for (int s = 0; s < count(sections); ++s) {
        TubeSection& section = sections[s];
        const bool isEnd = s % rows == 0 || s % rows == rows - 1;
        const Eigen::Array2f ahead = yields[s].head<2>();
        const Eigen::Array2f behind = yields[s].tail<2>();
        const Eigen::Array2f net = ahead - behind;
        const Eigen::Array2f wanted = ahead.min(behind) + net.abs() * (isEnd ? 0.3F : 0.25F);
        const Eigen::Array2f room = kFlattest * section.radii.array();
        Eigen::Array2f lost = wanted / (1 + (wanted / room).square()).sqrt();
        if (isSheet) lost.x() = 0;
        // An end moves no farther than still covers its attachment.
        const Eigen::Array2f move =
            isEnd ? Eigen::Array2f((0.7F * net).min(section.radii.array()).max(-section.radii.array()))
                  : Eigen::Array2f(0.75F * net);
        section.centre += move.x() * section.wideAxis + move.y() * section.narrowAxis();
        section.radii -= lost.matrix();
    }
    const auto swell = static_cast<float>(volume / strandsVolume(rows, sections));
    for (TubeSection& section : sections)
        section.radii.array() *= isSheet ? Eigen::Array2f(1, swell) : Eigen::Array2f::Constant(std::sqrt(swell));
}

}  // namespace sinew
