#pragma once

#include "engine/core/files.hpp"

namespace sinew {

struct FbxGeometry {
    std::vector<double> vertices;
    std::vector<double> polygonVertices;
};

/// The two arrays that define each mesh of a binary or text FBX 7, found by their names. What is damaged is left out.
[[nodiscard]] std::vector<FbxGeometry> readFbxGeometry(const Path& path);

}  // namespace sinew
