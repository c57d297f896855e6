#include "app/ui/window/muscle_regions.hpp"

#include <set>

#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

std::set<std::string> leftMusclesIn(const Body& body, std::string_view region) {
    std::set<std::string> names;
    for (int m = 0; m < count(body.muscleNames); ++m)
        if (const std::string& name = body.muscleNames[m];
            name.ends_with("_l") && kMuscleRegions[regionOf(body, m)] == region)
            names.insert(name.substr(0, name.size() - 2));
    return names;
}

BODY_TEST_CASE("the outliner files a muscle under the same region on any body, and a shank's by its compartment") {
    std::vector bodies{wholeBody()};
    if (std::filesystem::exists(example("heavy.fbx"))) bodies.push_back(bodyOf(example("heavy.fbx")));
    if (hasData()) bodies.push_back(bodyOf(data("figures/heavy.fbx")));
    for (const BodyPtr& body : bodies) {
        INFO(body->character().source);
        CHECK(leftMusclesIn(*body, "calf") ==
              std::set<std::string>{"gastrocnemius_medial", "gastrocnemius_lateral", "soleus", "tibialis_posterior",
                                    "flexor_digitorum_longus", "flexor_hallucis_longus", "plantar_muscles",
                                    "plantar_aponeurosis", "fibular_collateral_ligament",
                                    "tibial_collateral_ligament"});
        CHECK(leftMusclesIn(*body, "shin") ==
              std::set<std::string>{"tibialis_anterior", "extensor_digitorum_longus", "extensor_digitorum_brevis",
                                    "extensor_hallucis_longus", "fibularis_longus", "fibularis_brevis",
                                    "patellar_ligament", "patellar_retinaculum", "infrapatellar_fat_pad",
                                    "ankle_retinaculum"});
        for (int m = 0; m < count(body->muscleNames); ++m) {
            INFO(body->muscleNames[m]);
            CHECK(regionOf(*body, m) == regionOf(*bodies[0], muscleNamed(*bodies[0], body->muscleNames[m])));
        }
        Body modelled = *body;
        for (MuscleLayout& layout : modelled.anatomy.layouts) layout.synergy.clear();
        for (const char* name : {"gastrocnemius_medial", "gastrocnemius_lateral", "soleus"})
            CHECK(leftMusclesIn(modelled, "calf").contains(name));
        CHECK(leftMusclesIn(modelled, "shin").contains("tibialis_anterior"));
    }
}

}  // namespace
}  // namespace sinew::test
