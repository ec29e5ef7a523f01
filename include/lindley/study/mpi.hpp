// Runs a study on MPI ranks. It alone needs MPI, so lindley.hpp leaves it out and it is never precompiled.
#pragma once

#include <mpi.h>

#include <array>
#include <concepts>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lindley/core/error.hpp"
#include "lindley/detail/study/results_file.hpp"
#include "lindley/study/run.hpp"

namespace lindley {

struct MpiStudyOptions {
  std::filesystem::path file{};  // as for `run_study`; only rank 0 opens it
  MPI_Comm communicator = MPI_COMM_WORLD;
};

namespace detail {

// By default MPI ends the job at an error, but a host may have asked it to return the code.
inline void require_mpi_success(int code, const std::string& call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  if (MPI_Error_string(code, text.data(), &length) != MPI_SUCCESS) length = 0;
  throw Error(call + " failed: " + std::string(text.data(), length));
}

// The ranks take turns at the missing replicates, and send each result to rank 0, which records those that
// have arrived whenever it finishes one of its own. A rank that meets trouble goes on answering the others.
class MpiStudy {
 public:
  MpiStudy(const Study& study, MPI_Comm communicator) : study_(study) {
    require_mpi_success(MPI_Comm_dup(communicator, &ranks_), "MPI_Comm_dup");
    require_mpi_success(MPI_Comm_rank(ranks_, &rank_), "MPI_Comm_rank");
    require_mpi_success(MPI_Comm_size(ranks_, &size_), "MPI_Comm_size");
  }
  ~MpiStudy() { MPI_Comm_free(&ranks_); }
  MpiStudy(const MpiStudy&) = delete;
  MpiStudy& operator=(const MpiStudy&) = delete;

  StudyResults run(const std::filesystem::path& path) {
    const std::string ours = results_header(study_) + std::to_string(study_.replicates);
    const std::string first = broadcast(ours, 0);
    attempt([&] {
      require_runnable(study_);
      if (ours != first) throw Error("its study differs from that of rank 0");
      if (rank_ == 0 && !path.empty()) file_.emplace(study_, path, done_);
    });
    share_trouble();
    share_results();
    const std::vector<ReplicatePlace> work = missing_replicates(study_, done_);
    rank_ == 0 ? lead(work) : follow(work);
    if (file_) attempt([&] { file_->close(); });
    share_trouble();
    share_results();
    return collect_results(study_, std::move(done_));
  }

 private:
  enum Tag { result_tag, finished_tag, trouble_tag };

  // Rank 0 joins the barrier only to end the work, so the others test it to learn whether to go on.
  void lead(const std::vector<ReplicatePlace>& work) {
    for (std::size_t i = 0; i < work.size() && healthy(); i += size_) {
      attempt([&] { record(run_replicate(study_, work[i].condition, work[i].number)); });
      while (has_message()) receive();
    }
    while (healthy() && finished_ < size_ - 1) receive();
    MPI_Request end = MPI_REQUEST_NULL;
    require_mpi_success(MPI_Ibarrier(ranks_, &end), "MPI_Ibarrier");
    while (finished_ < size_ - 1) receive();
    require_mpi_success(MPI_Wait(&end, MPI_STATUS_IGNORE), "MPI_Wait");
  }

  void follow(const std::vector<ReplicatePlace>& work) {
    MPI_Request end = MPI_REQUEST_NULL;
    require_mpi_success(MPI_Ibarrier(ranks_, &end), "MPI_Ibarrier");
    int ended = 0;
    for (std::size_t i = rank_; i < work.size() && healthy() && ended == 0; i += size_) {
      attempt(
          [&] { send(result_line(run_replicate(study_, work[i].condition, work[i].number)), result_tag); });
      require_mpi_success(MPI_Test(&end, &ended, MPI_STATUS_IGNORE), "MPI_Test");
    }
    send("", healthy() ? finished_tag : trouble_tag);
    require_mpi_success(MPI_Wait(&end, MPI_STATUS_IGNORE), "MPI_Wait");
  }

  void record(ReplicateResult result) {
    if (file_) file_->append(result_line(result));
    done_.push_back(std::move(result));
  }

  void send(const std::string& text, Tag tag) const {
    require_mpi_success(MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, tag, ranks_),
                        "MPI_Send");
  }

  [[nodiscard]] bool has_message() const {
    int arrived = 0;
    require_mpi_success(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, ranks_, &arrived, MPI_STATUS_IGNORE),
                        "MPI_Iprobe");
    return arrived != 0;
  }

  void receive() {
    MPI_Status status;
    require_mpi_success(MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, ranks_, &status), "MPI_Probe");
    int length = 0;
    require_mpi_success(MPI_Get_count(&status, MPI_CHAR, &length), "MPI_Get_count");
    std::string line(length, '\0');
    require_mpi_success(
        MPI_Recv(line.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, ranks_, MPI_STATUS_IGNORE),
        "MPI_Recv");
    if (status.MPI_TAG == result_tag) return attempt([&] { record(result_from_line(line)); });
    ++finished_;
    trouble_elsewhere_ = trouble_elsewhere_ || status.MPI_TAG == trouble_tag;
  }

  [[nodiscard]] std::string broadcast(std::string text, int from) const {
    int length = static_cast<int>(text.size());
    require_mpi_success(MPI_Bcast(&length, 1, MPI_INT, from, ranks_), "MPI_Bcast");
    text.resize(length);
    require_mpi_success(MPI_Bcast(text.data(), length, MPI_CHAR, from, ranks_), "MPI_Bcast");
    return text;
  }

  void share_results() {
    int count = static_cast<int>(done_.size());
    require_mpi_success(MPI_Bcast(&count, 1, MPI_INT, 0, ranks_), "MPI_Bcast");
    done_.resize(count);
    for (ReplicateResult& result : done_) {
      const std::string line = broadcast(rank_ == 0 ? result_line(result) : "", 0);
      if (rank_ != 0) result = result_from_line(line);
    }
  }

  template <std::invocable Work>
  void attempt(const Work& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (!trouble_) trouble_ = error.what();
    }
  }

  [[nodiscard]] bool healthy() const { return !trouble_ && !trouble_elsewhere_; }

  void share_trouble() const {
    int first = trouble_ ? rank_ : size_;
    require_mpi_success(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks_), "MPI_Allreduce");
    if (first < size_)
      throw Error("rank " + std::to_string(first) + ": " + broadcast(trouble_.value_or(""), first));
  }

  const Study& study_;
  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 1, finished_ = 0;
  std::optional<ResultsFile> file_;
  std::vector<ReplicateResult> done_;
  std::optional<std::string> trouble_;
  bool trouble_elsewhere_ = false;
};

}  // namespace detail

// Every rank calls it, between MPI_Init and MPI_Finalize, and gets all the results or the same Error. Each
// works on one thread. Only an Error about a failed call of MPI may not reach the others: then call
// MPI_Abort.
inline StudyResults run_study_on_ranks(const Study& study, const MpiStudyOptions& options = {}) {
  int initialised = 0;
  detail::require_mpi_success(MPI_Initialized(&initialised), "MPI_Initialized");
  if (initialised == 0) throw Error("call MPI_Init before run_study_on_ranks");
  return detail::MpiStudy(study, options.communicator).run(options.file);
}

}  // namespace lindley
