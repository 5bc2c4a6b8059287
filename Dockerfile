FROM python:3.11-slim

WORKDIR /opt/demur
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . \
    && useradd --uid 10001 --create-home demur \
    && install -d -o demur /data

USER demur
WORKDIR /data
ENV DEMUR_HOME=/data
VOLUME /data
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
ENTRYPOINT ["demur"]
CMD ["serve", "--host", "0.0.0.0"]
