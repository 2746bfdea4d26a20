#pragma once

#include "project/models/model.h"

// Each adds the instances of a file to a model. `parseModel` then checks that they make a tree.
namespace mohs
{

constexpr std::string_view kBinaryModelMagic = "<roblox!";

/// `model` must keep `bytes`.
Result<> readBinaryModel(std::string_view bytes, Model& model);
/// `model` must keep `text`, which this overwrites.
Result<> readXmlModel(std::string& text, Model& model);

} // namespace mohs
