// `verify merge`: one report and one exit code from several.
#pragma once

#include "report/report.hpp"

namespace atomverify::doc {

/// Unites the shards of one campaign, or puts whole reports side by side. What is missing or
/// unfinished never passes. Throws Error, naming the files, if they do not belong together.
Report merge_reports(const std::vector<std::filesystem::path>& paths);

/// One result for each backend, from distinct shards in rising order. A result passes only if every
/// shard of the campaign ran it to its end; `missing` names those that are not there. Throws Error
/// if the shards tested different builds.
std::vector<Result> united_results(const std::vector<Report>& shards, const std::string& missing);

}  // namespace atomverify::doc
