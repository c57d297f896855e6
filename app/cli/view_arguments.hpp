#pragma once

#include <string>
#include <vector>

namespace sinew {

/// What `render` shows, as typed.
struct ViewArguments {
    std::string view = "shaded";
    std::string camera;  ///< empty for the shot's camera, if there is one
    std::string aim;     ///< a joint's name or a point, in place of the camera's subject
    double turn = 0;     ///< [degrees]
    double zoom = 1;
    std::string micro = "dynamic";
    std::vector<float> light;  ///< across and up [degrees], or empty
    std::string muscleColour = "tissue";
    bool wireframe = false;
    bool clay = false;

    [[nodiscard]] bool leavesCameraAlone() const { return camera.empty() && aim.empty() && turn == 0 && zoom == 1; }
};

}  // namespace sinew
