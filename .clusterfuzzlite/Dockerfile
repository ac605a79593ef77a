FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04

COPY . $SRC/brink
WORKDIR $SRC/brink
RUN ci/clusterfuzzlite/install.sh
COPY .clusterfuzzlite/build.sh $SRC/
