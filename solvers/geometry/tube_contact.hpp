/// Contact between tubes, through their signed distance fields.
#pragma once

#include "solvers/geometry/tube.hpp"
#include "solvers/ragged.hpp"

namespace sinew {

/// The run of sections that makes one tube. Tubes of one owner do not touch each other.
struct TubeRange {
    int owner;
    int first;
    int size;

    [[nodiscard]] std::span<const TubeSection> of(std::span<const TubeSection> sections) const {
        return sections.subspan(first, size);
    }
    template <class T>
    [[nodiscard]] std::span<const T> of(const std::vector<T>& bySection) const {
        return std::span(bySection).subspan(first, size);
    }
};

/// Sections, each with a tube that it may touch. Each list runs on past `size` with its last entry, to a whole block.
struct ContactCandidates {
    int size = 0;
    std::vector<int> sections;
    std::vector<int> tubes;
    std::vector<int> elements;      ///< where the search along the tube starts
    std::vector<float> allowances;  ///< [m]
};

/// The boxes around tubes, side by side.
struct TubeBoxes {
    std::vector<Vec3fs> lows, highs;

    [[nodiscard]] Box3f operator[](int tube) const {
        return {lows[tube / kBlock][tube % kBlock], highs[tube / kBlock][tube % kBlock]};
    }
};

struct SectionContacts {
    Floats depth;  ///< beyond the allowance [m]
    /// The way out of the other tube, along the section's own axes; short where that way is in doubt.
    Floats alongWide, alongNarrow;
};

class TubeContacts {
public:
    TubeContacts() = default;
    /// Tubes overlap as modelled. Each pair's deepest overlap in `rest` is its allowance, so rest makes no contact.
    /// A pair that lies apart there keeps a little of its gap.
    TubeContacts(std::vector<TubeRange> tubes, const std::vector<TubeSection>& rest);

    void bound(const std::vector<TubeSection>& sections, TubeBoxes& boxes) const;

    /// The broad phase: adds each section of `tube` with each tube that lies within `margin` [m] of touching it.
    void findCandidates(int tube, std::span<const TubeSection> sections, const TubeBoxes& boxes, float margin,
                        ContactCandidates& candidates) const;

    /// For one block of candidates, at the point of each section's outline that lies deepest towards the other tube.
    [[nodiscard]] SectionContacts touch(const ContactCandidates& candidates, int block,
                                        std::span<const TubeSection> sections) const;

    [[nodiscard]] const std::vector<TubeRange>& tubes() const { return tubes_; }
    /// The sections of other tubes that one lies against at rest: the nearest, and all to which it is the nearest.
    [[nodiscard]] std::span<const int> neighboursOf(int section) const { return neighbours_[section]; }

private:
    [[nodiscard]] std::size_t pairOf(int a, int b) const { return static_cast<std::size_t>(a) * ownerCount_ + b; }
    [[nodiscard]] TubeSearch searchOf(const ContactCandidates& candidates, int first) const;
    void addNearBox(int tube, int other, std::span<const TubeSection> sections, const Box3f& box, float margin,
                    ContactCandidates& candidates) const;
    void keepNear(int first, std::span<const TubeSection> sections, float margin, ContactCandidates& candidates) const;

    std::vector<TubeRange> tubes_;
    int ownerCount_ = 0;
    std::vector<float> allowances_;
    Ragged<int> neighbours_;
};

}  // namespace sinew
