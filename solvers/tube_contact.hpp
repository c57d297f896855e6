/// Contact between tubes, through their signed distance fields.
#pragma once

#include "solvers/ragged.hpp"
#include "solvers/tube.hpp"

namespace sinew {

/// The run of sections that makes one tube. Tubes of one owner do not touch each other.
struct TubeRange {
    int owner;
    int first;
    int size;

    template <class T>
    [[nodiscard]] std::span<const T> of(const std::vector<T>& bySection) const {
        return std::span(bySection).subspan(first, size);
    }
};

struct ContactCandidate {
    int tube;
    int element;
    float allowance;  ///< [m]
};

struct SectionContact {
    float depth;   ///< beyond the allowance [m]
    Vec3f normal;  ///< out of the other tube; short where that way is in doubt
};

class TubeContacts {
public:
    TubeContacts() = default;
    /// Tubes overlap as modelled. Each pair's deepest overlap in `rest` is its allowance, so rest makes no contact.
    TubeContacts(std::vector<TubeRange> tubes, const std::vector<TubeSection>& rest);

    /// The broad phase, for the sections of one tube: the tubes that lie within `margin` [m] of touching each.
    void findCandidates(int tube, const std::vector<TubeSection>& sections, std::span<const Box3f> bounds, float margin,
                        std::span<std::vector<ContactCandidate>> bySection) const;

    /// At the point of the section's outline that lies deepest towards the other tube.
    [[nodiscard]] SectionContact touch(const TubeSection& section, const ContactCandidate& candidate,
                                       const std::vector<TubeSection>& sections) const;

    [[nodiscard]] std::vector<Box3f> bounds(const std::vector<TubeSection>& sections) const;
    [[nodiscard]] const std::vector<TubeRange>& tubes() const { return tubes_; }

private:
    [[nodiscard]] std::size_t pairOf(int a, int b) const { return static_cast<std::size_t>(a) * ownerCount_ + b; }

    std::vector<TubeRange> tubes_;
    int ownerCount_ = 0;
    std::vector<float> allowances_;
};

}  // namespace sinew
