// An import from any inputs.
#pragma once

#include "changedoc/imports.hpp"
#include "import/layout.hpp"
#include "import/scope.hpp"

namespace ehsx {

// As import_files(), but with no help from earlier imports.
ImportReport import_inputs(const Store& store, const std::vector<Input>& inputs,
                           const ImportOptions& options);

// `files` and `hashes` are for its ImportRun.
ImportReport run_import(const Store& store, const Layout& layout, const ImportOptions& options,
                        Scope& scope, const std::string& files,
                        const std::function<std::string()>& hashes);

// Who owns the incidents.
std::string source_of(const Profile& profile, const ImportOptions& options);

}  // namespace ehsx
