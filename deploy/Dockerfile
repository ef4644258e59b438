# UNTESTED: this file has not been built with Docker.
# From the repository's root: docker build -f deploy/Dockerfile -t lull .

FROM maven:3.8.6-eclipse-temurin-11 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --quiet -Dquick -DskipTests --projects lull-server --also-make package

FROM eclipse-temurin:11.0.15_10-jre
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/lull lull
COPY --from=build /src/lull-server/target/lull.jar /opt/lull/lull.jar
COPY deploy/lull.yaml /etc/lull/lull.yaml
ENV LULL_HOST=0.0.0.0
USER 10001
WORKDIR /etc/lull
VOLUME /var/lib/lull
EXPOSE 8080
HEALTHCHECK --start-period=30s CMD curl --fail --silent "http://127.0.0.1:${LULL_PORT:-8080}/readyz" || exit 1

# The exec form delivers SIGTERM directly to Java. By default Docker sends SIGKILL 10 s later, so
# run with --stop-timeout 45: stop_limit plus 20 s to release leases.
ENTRYPOINT ["java", "-XX:MaxRAMPercentage=60", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/lull/lull.jar"]
CMD ["serve"]
