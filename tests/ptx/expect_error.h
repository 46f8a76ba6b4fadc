#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

#include "base/error.h"

namespace lockstep {

/// Expects the action to throw an Error with that blame, whose message contains the text.
inline void expect_error(Blame blame, const std::string& text, const std::function<void()>& action) {
  try {
    action();
    ADD_FAILURE() << "no error, where one should say: " << text;
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr(text));
    EXPECT_EQ(error.blame(), blame) << error.what();
  }
}

}  // namespace lockstep
