# May run the merge request's code, so it has only the job's own token, with which it reads the repository.
# For private charts and repositories, set the variable STOWAGE_LOGINS. A line is: helm|registry|git ADDRESS USER PASSWORD
stowage__SUFFIX__-review:
  stage: __STAGE__
  image: node:22-bookworm
  inherit:
    default: [tags]
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  timeout: 20 minutes
  variables:
    GIT_DEPTH: '0'
    STOWAGE_FOLDER: __FOLDER__
  cache:
    key: stowage__SUFFIX__-$CI_MERGE_REQUEST_IID
    paths: [.stowage-cache]
    when: always
  script:
    - |
      # The pipeline of a fork has the fork's branches, and the review needs those of the target.
      git remote set-url origin "${CI_REPOSITORY_URL%/"$CI_PROJECT_PATH".git}/$CI_MERGE_REQUEST_PROJECT_PATH.git"
      git fetch --quiet --prune origin '+refs/heads/*:refs/remotes/origin/*'
    - |
      RUNNER_TEMP=$(mktemp -d)
      cd "./$STOWAGE_FOLDER"
      __INSTALL__
    - |
      __STOWAGE__ ci --base "origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" \
        --output "$CI_PROJECT_DIR/.stowage-$CI_PIPELINE_ID" --cache-dir "$CI_PROJECT_DIR/.stowage-cache"
  after_script:
    - mkdir -p ".stowage-$CI_PIPELINE_ID"
    - echo "$CI_JOB_STATUS $CI_JOB_ID" > ".stowage-$CI_PIPELINE_ID/job"
  artifacts:
    paths: [.stowage-$CI_PIPELINE_ID]
    when: always
    expire_in: 14 days

# Writes the comment, so it checks out nothing and runs none of that code. It needs the variable STOWAGE_COMMENT_TOKEN:
# a token with the scope api and the role Reporter. Limit the variable to the environment stowage-comment.
stowage__SUFFIX__-comment:
  stage: __STAGE__
  image: node:22-bookworm
  inherit:
    default: [tags]
  needs: [stowage__SUFFIX__-review]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      when: always
      allow_failure: true
  interruptible: true
  timeout: 5 minutes
  environment:
    name: stowage-comment
    action: verify
  variables:
    GIT_STRATEGY: none
  script:
    - |
      export TOKEN="${STOWAGE_COMMENT_TOKEN:?Set this variable to get the review as a comment.}"
      folder=".stowage-$CI_PIPELINE_ID"
      job=$(grep -sxE '[a-z]+ [0-9]+' "$folder/job" || true)
      export RESULT="${job% *}" REPORT="$folder/review.md" MARKER=stowage__SUFFIX__-diff
      export REPORT_URL="$CI_PROJECT_URL/-/jobs/${job#* }/artifacts/file/$folder/review.html"
      export COMMIT="${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" AUTHOR_URL="$CI_API_V4_URL/user"
      export COMMENTS_URL="$CI_API_V4_URL/projects/$CI_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes"
      export EDIT_URL="$COMMENTS_URL" EDIT_METHOD=PUT
    - __COMMENT__
