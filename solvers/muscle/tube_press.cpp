#include "solvers/muscle/tube_press.hpp"

namespace sinew {
namespace {

/// The parts of a sheet's volume that grow as its thickness does, and as the square of that.
std::pair<Doubles, Doubles> slabAndLips(int rows, std::span<const MuscleSection> sections) {
    constexpr double kLipArea = 0.8;  // over the square of the half-thickness
    const auto halfOf = [&](int s) { return sections[s].narrowAxis() * sections[s].narrow; };
    Doubles slab = 0;
    Doubles lips = 0;
    for (int first = 0; first + rows < count(sections); first += rows) {
        Vec3s before = halfOf(first) + halfOf(first + rows);
        for (int s = first; s + 1 < first + rows; ++s) {
            const Vec3s after = halfOf(s + 1) + halfOf(s + 1 + rows);
            const Vec3s area = (sections[s + 1].centre - sections[s + rows].centre)
                                   .cross(sections[s + rows + 1].centre - sections[s].centre);
            slab += area.dot(before + after) / 4;
            before = after;
        }
    }
    for (const int first : {0, count(sections) - rows})
        for (int s = first; s + 1 < first + rows; ++s)
            lips += kLipArea * heightOf(sections[s], sections[s + 1]) * sections[s].narrow * sections[s + 1].narrow;
    return {max(slab, 0), lips};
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

/// A sheet is one plate, so each of its fibres shares what presses it with those beside it.
void shareAcross(int rows, int way, std::span<ContactDisplacement> displacements) {
    for (int row = 0; row < rows; ++row) {
        Doubles before = displacements[row][way];
        for (int s = row; s < count(displacements); s += rows) {
            const Doubles own = displacements[s][way];
            const Doubles after = s + rows < count(displacements) ? displacements[s + rows][way] : own;
            displacements[s][way] = (before + 2 * own + after) / 4;
            before = own;
        }
    }
}

}  // namespace

void relaxDisplacements(int rows, std::span<const ContactDisplacement> depths,
                        std::span<ContactDisplacement> displacements) {
    constexpr double kShare = 0.7;       // of a depth; the other tube takes as much
    constexpr double kFarthest = 0.025;  // [m]
    constexpr double kRamp = 0.6;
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
        for (int way = 0; way < 4 && count(displacements) > rows; ++way) shareAcross(rows, way, displacements);
    });
}

Doubles sheetVolume(int rows, std::span<const MuscleSection> sections) {
    const auto [slab, lips] = slabAndLips(rows, sections);
    return slab + lips;
}

void swellSheet(int rows, const Doubles& volume, std::span<MuscleSection> sections) {
    const auto [slab, lips] = slabAndLips(rows, sections);
    const Doubles swell = min(2 * volume / (slab + sqrt(square(slab) + 4 * lips * volume)), 2);
    for (MuscleSection& section : sections) section.narrow *= swell;
}

void pressTubes(int rows, std::span<const ContactDisplacement> displacements, std::span<const MuscleSection> unpressed,
                std::span<MuscleSection> sections) {
    const bool isSheet = count(sections) > rows;
    inlined([&] {
        for (int s = 0, row = 0; s < count(sections); ++s, row = row + 1 == rows ? 0 : row + 1) {
            MuscleSection& section = sections[s] = unpressed[s];
            const bool isEnd = row == 0 || row == rows - 1;
            const Dent narrow(displacements[s][1], displacements[s][3], section.narrow, isEnd);
            section.centre += narrow.move * section.narrowAxis();
            section.narrow -= narrow.lost;
            if (isSheet) continue;  // fibres that moved within its plane would pleat it
            const Dent wide(displacements[s][0], displacements[s][2], section.wide, isEnd);
            section.centre += wide.move * section.wideAxis;
            section.wide -= wide.lost;
        }
        if (isSheet) {
            swellSheet(rows, sheetVolume(rows, unpressed), sections);
            return;
        }
        const Doubles swell = sqrt(tubeVolume(unpressed) / tubeVolume(sections));
        for (MuscleSection& section : sections) {
            section.wide *= swell;
            section.narrow *= swell;
        }
    });
}

}  // namespace sinew
