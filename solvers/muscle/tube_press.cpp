#include "solvers/muscle/tube_press.hpp"

namespace sinew {
namespace {

Doubles strandsVolume(int rows, std::span<const MuscleSection> sections) {
    Doubles volume = 0;
    for (int first = 0; first < count(sections); first += rows) volume += tubeVolume(sections.subspan(first, rows));
    return volume;
}

/// Along one axis of a section.
struct Dent {
    Doubles move;
    Doubles lost;  ///< of the half-width

    Dent(const Doubles& ahead, const Doubles& behind, const Doubles& radius, bool isEnd) {
        constexpr double kFlattest = 0.5;  // the most of a half-width that may go
        const Doubles net = ahead - behind;
        const Doubles wanted = min(ahead, behind) + abs(net) * (isEnd ? 0.3 : 0.25);
        const Doubles room = kFlattest * radius;
        lost = wanted * room / sqrt(square(room) + square(wanted));
        move = isEnd ? clamp(0.7 * net, -radius, radius) : 0.75 * net;  // an end still covers its attachment
    }
};

}  // namespace

void relaxDisplacements(int rows, std::span<const ContactDisplacement> depths,
                        std::span<ContactDisplacement> displacements) {
    constexpr double kShare = 0.7;       // of a depth; the other tube takes as much
    constexpr double kFarthest = 0.025;  // [m]
    constexpr double kRamp = 0.45;
    inlined([&] {
        for (int first = 0; first < count(displacements); first += rows) {
            for (int way = 0; way < 4; ++way) {
                Doubles last = 0;
                for (int s = first; s < first + rows; ++s)
                    displacements[s][way] = last =
                        max(min(displacements[s][way] + kShare * depths[s][way], kFarthest), kRamp * last);
                for (int s = first + rows - 2; s >= first; --s)
                    displacements[s][way] = last = max(displacements[s][way], kRamp * last);
            }
        }
    });
}

void pressTubes(int rows, std::span<const ContactDisplacement> displacements, std::span<const MuscleSection> unpressed,
                std::span<MuscleSection> sections) {
    const bool isSheet = count(sections) > rows;
    inlined([&] {
        for (int s = 0, row = 0; s < count(sections); ++s, row = row + 1 == rows ? 0 : row + 1) {
            MuscleSection& section = sections[s] = unpressed[s];
            const bool isEnd = row == 0 || row == rows - 1;
            const Dent wide(displacements[s][0], displacements[s][2], section.wide, isEnd);
            const Dent narrow(displacements[s][1], displacements[s][3], section.narrow, isEnd);
            section.centre += wide.move * section.wideAxis + narrow.move * section.narrowAxis();
            if (!isSheet) section.wide -= wide.lost;
            section.narrow -= narrow.lost;
        }
        const Doubles swell = strandsVolume(rows, unpressed) / strandsVolume(rows, sections);
        const Doubles wideSwell = isSheet ? 1 : sqrt(swell);
        for (MuscleSection& section : sections) {
            section.wide *= wideSwell;
            section.narrow *= isSheet ? swell : wideSwell;
        }
    });
}

}  // namespace sinew
