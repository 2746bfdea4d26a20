#pragma once

#include "project/models/model.h"

#include <span>

namespace mohs
{

/// A model or place file of the tree. It is read when it is first opened, from any thread.
///
/// Until then the tree has only a stub for it (`NodeContent::Model`). The instance that the stub opens to takes the
/// stub's name, parent and whatever the project declares for it.
class ModelFile
{
public:
    enum class Kind : uint8_t
    {
        Model,
        JsonModel,
        /// Its roots are the children of its stub.
        Place,
    };

    /// Makes `stub`, which has its `file`, a stub for this. Messages call the file `name`.
    ModelFile(PlaceNode& stub, Kind kind, std::string name);

    /// For its own stub, or in a place for that of a service. The error names the file.
    Result<const PlaceNode*> open(const PlaceNode& anyStub);
    /// The script whose `file` this is, or null.
    const PlaceNode* findScript(std::string_view file);
    /// The instances of the file that have one of its own as `Part0` or `Part1`.
    std::span<const PlaceNode* const> jointsOf(const PlaceNode& part);

    const PlaceNode& stub;
    const Kind kind;

private:
    Result<> load();
    Result<PlaceNode*> takeRoot();
    Result<PlaceNode*> makeDataModel();
    void takePlaceOfStub();
    Result<> nameScripts();
    void indexJoints();

    std::string name;
    std::once_flag loaded;
    Result<> outcome;
    std::unique_ptr<Model> model;
    PlaceNode* root = nullptr;
    std::unordered_map<std::string_view, const PlaceNode*> scripts;
    std::once_flag jointsIndexed;
    std::unordered_map<const PlaceNode*, std::vector<const PlaceNode*>> joints;
};

/// The `Source` of a script in a model or place file.
Result<std::string> readSavedSource(const PlaceNode& script);

} // namespace mohs
