# Copy this file, project.yaml and build.sh to .clusterfuzzlite/ in your repository.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

# Where your repository has brink, as a submodule or a copy.
COPY third_party/brink /opt/brink
RUN /opt/brink/ci/clusterfuzzlite/install.sh

COPY . $SRC/project
WORKDIR $SRC/project
COPY .clusterfuzzlite/build.sh $SRC/
