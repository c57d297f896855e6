#include "engine/content/joint_names.hpp"

#include <array>
#include <cctype>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

std::string_view withoutNamespace(std::string_view name) { return name.substr(name.find_last_of(":|") + 1); }

/// "Bip01 LForeArm" gives bip, l, fore, arm.
std::vector<std::string> wordsOf(std::string_view name) {
    const auto at = [&](std::size_t i) { return i < name.size() ? static_cast<unsigned char>(name[i]) : 0; };
    std::string spaced;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (std::isupper(at(i)) != 0 && (std::islower(at(i - 1)) != 0 || std::islower(at(i + 1)) != 0)) spaced += ' ';
        spaced += std::isalpha(at(i)) != 0 ? name[i] : ' ';
    }
    std::vector<std::string> words;
    for (const std::string_view word : split(spaced, " ")) words.push_back(lowerCase(word));
    return words;
}

struct Clue {
    JointRole role;
    std::string_view parts;
};

/// The first that fits wins: "LeftHandThumb1" is a thumb, and "forearm_twist" a helper.
constexpr std::array kClues{
    Clue{JointRole::Helper, "twist roll mesh target pole nub"},
    Clue{JointRole::Thumb, "thumb"},
    Clue{JointRole::Index, "index"},
    Clue{JointRole::Middle, "middle"},
    Clue{JointRole::Little, "pinky little"},
    Clue{JointRole::Helper, "finger ring"},
    Clue{JointRole::Toe, "toe ball"},
    Clue{JointRole::Wrist, "hand wrist"},
    Clue{JointRole::Elbow, "elbow forearm lowerarm lowarm armlower radius"},
    Clue{JointRole::UpperArm, "upperarm uparm humerus"},
    Clue{JointRole::Ankle, "foot ankle"},
    Clue{JointRole::Knee, "knee calf shin lowerleg lowleg leglower tibia"},
    Clue{JointRole::Hip, "thigh upleg upperleg femur"},
    Clue{JointRole::Neck, "neck"},
    Clue{JointRole::Head, "head"},
};

}  // namespace

JointName parseJointName(std::string_view name) {
    JointName parsed;
    std::string letters;
    for (const std::string& word : wordsOf(withoutNamespace(name))) {
        if (word == "l" || word == "lf" || word.starts_with("left")) parsed.side = kLeft;
        if (word == "r" || word == "rt" || word.starts_with("right")) parsed.side = kRight;
        letters += word;
    }
    for (const Clue& clue : kClues) {
        for (const std::string_view part : split(clue.parts, " ")) {
            if (letters.find(part) == std::string::npos) continue;
            parsed.role = clue.role;
            if (letters == "l" + std::string(part)) parsed.side = kLeft;
            if (letters == "r" + std::string(part)) parsed.side = kRight;
            return parsed;
        }
    }
    return parsed;
}

std::string plainJointName(std::string_view name) {
    std::string plain = lowerCase(withoutNamespace(name));
    std::erase_if(plain, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
    return plain;
}

}  // namespace sinew
