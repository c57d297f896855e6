/// Reads the names of blend shapes, whatever their prefix, letter case and separators.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/content/joint_names.hpp"

namespace sinew {

/// In lower case, parted at separators, capitals and numbers. Numbers lose their leading zeros.
[[nodiscard]] std::vector<std::string> nameWords(std::string_view name);

/// The side that a word of the name stands for: L, R, Left or Right.
[[nodiscard]] std::optional<Side> sideOfName(std::string_view name);

class ShapeName {
public:
    struct Match {
        std::optional<Side> side;  ///< nothing if the shape moves both
    };

    explicit ShapeName(std::string_view name);

    /// `stem` is the end of a name without its side ("mouthSmile"), with one that is required ("eyeLookIn_L") or with
    /// one that it is given ("eyeRLookL:R"); a whole name less its prefix ("=aa"); or a unit's number ("au12").
    [[nodiscard]] std::optional<Match> match(std::string_view stem) const;
    [[nodiscard]] bool contains(std::string_view stem) const;

private:
    std::string letters_;  ///< its words, joined
    std::string whole_;    ///< likewise, without a mesh's or a namespace's prefix
    std::string number_;   ///< as "au12", if it names one unit
    std::optional<Side> side_;
};

}  // namespace sinew
